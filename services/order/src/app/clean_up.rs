//! Deletes rows that have served their purpose.

use std::time::Duration;

use seckill_platform::{clock, database::Database};

use crate::{
    error::Result,
    store::{
        across::traffic,
        global::{account_mails, erasures, sign_in_codes},
    },
};

const KEEP_TRAFFIC_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// Far longer than any purchase stays queued.
const KEEP_ERASURES_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub async fn delete_served_mail_requests(database: &Database) -> Result<()> {
    let mut transaction = database.transaction().await?.for_scans();
    account_mails::delete_served(&mut transaction, clock::now_ms()).await?;
    sign_in_codes::delete_expired(&mut transaction, clock::now_ms()).await?;
    Ok(transaction.commit().await?)
}

pub async fn delete_old_traffic(database: &Database) -> Result<()> {
    let before_secs = (clock::now_ms() - clock::millis(KEEP_TRAFFIC_FOR)) / 1000;
    loop {
        let mut transaction = database.transaction().await?;
        if !traffic::delete_oldest(&mut transaction, before_secs).await? {
            return Ok(());
        }
        transaction.commit().await?;
    }
}

pub async fn delete_old_erasures(database: &Database) -> Result<()> {
    let mut transaction = database.transaction().await?.for_scans();
    erasures::delete_before(&mut transaction, clock::now_ms() - clock::millis(KEEP_ERASURES_FOR))
        .await?;
    Ok(transaction.commit().await?)
}
