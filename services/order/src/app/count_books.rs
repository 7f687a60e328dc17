//! A sale's books at one instant, for an audit.

use seckill_domain::{Refusal, SaleId};
use seckill_platform::database::Database;
use seckill_proto::Books;

use crate::{error::Result, store::sale::books};

pub async fn count(database: &Database, sale_id: SaleId) -> Result<Books> {
    let mut snapshot = database.snapshot().await?.for_scans();
    Ok(books::count(&mut snapshot, sale_id).await?.ok_or(Refusal::not_found("sale"))?)
}
