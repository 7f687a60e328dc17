//! A sale's invitation list, block list and uploaded codes.

use seckill_api::{ListChange, ListPage};
use seckill_domain::{ListKind, Refusal, SaleId};

use super::{list_file, sales};
use crate::app::{error::Result, state::App};
pub use crate::backends::order_client::ListEdit;

pub async fn read(
    app: &App,
    sale_id: SaleId,
    list: ListKind,
    after: String,
    limit: usize,
) -> Result<ListPage> {
    let (mut items, size) = app.order_client.read_list(sale_id, list, after, limit + 1).await?;
    let is_last = items.len() <= limit;
    items.truncate(limit);
    Ok(ListPage { next: items.last().filter(|_| !is_last).cloned(), items, size })
}

pub async fn change(
    app: &App,
    operator: String,
    edit: ListEdit,
    file: &[u8],
) -> Result<ListChange> {
    let values = list_file::read(file, edit.list).map_err(Refusal::invalid)?;
    change_values(app, operator, edit, values).await
}

pub(super) async fn change_values(
    app: &App,
    operator: String,
    edit: ListEdit,
    values: Vec<String>,
) -> Result<ListChange> {
    let read = values.len();
    let counts = app.order_client.change_list(operator, edit, values).await?;
    if edit.sale_id == SaleId::WHOLE_SHOP {
        app.blocks.refresh().await?;
    }
    // Codes are stock, and a block list switches a check on.
    for sale in app.order_client.sales(&[edit.sale_id]).await? {
        sales::take_in(app, sale).await;
    }
    Ok(ListChange { read, changed: counts.changed, size: counts.size })
}
