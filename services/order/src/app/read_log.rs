//! A sale's log, for the gateways and the notification service that follow it.

use seckill_domain::{Refusal, SaleId};
use seckill_platform::database::Database;
use seckill_proto::LogPage;

use crate::{error::Result, store::sale::log};

pub async fn page(database: &Database, sale_id: SaleId, after_number: i64) -> Result<LogPage> {
    let page = log::page(&mut database.read().await?, sale_id, after_number).await?;
    Ok(page.ok_or(Refusal::not_found("sale"))?)
}
