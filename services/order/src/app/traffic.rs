//! The gateways' counts of their answers, for the console's charts.

use seckill_platform::database::Database;
use seckill_proto::{ReadTrafficRequest, TrafficCount};

use crate::{
    error::Result,
    store::{across, sale},
};

pub async fn report(database: &Database, counts: Vec<TrafficCount>) -> Result<()> {
    let mut transaction = database.transaction().await?;
    across::traffic::save(&mut transaction, counts).await?;
    Ok(transaction.commit().await?)
}

pub async fn read(database: &Database, request: ReadTrafficRequest) -> Result<Vec<TrafficCount>> {
    Ok(sale::traffic::sums(&mut database.read().await?, request).await?)
}
