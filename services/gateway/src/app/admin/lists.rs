//! A sale's invitation list, block list and uploaded codes.

use seckill_api::{ListChange, ListPage};
use seckill_domain::{ListKind, SaleId};
use seckill_text::list_sheet;

use super::{sales, upload::Upload};
pub use crate::backends::order_client::ListEdit;
use crate::{
    app::{error::Result, state::App},
    backends::order_client::ListCounts,
};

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
    upload: Upload,
    column: Option<String>,
) -> Result<ListChange> {
    let dry_run = upload.dry_run;
    let (values, understood) = upload
        .read(move |file, options| list_sheet::read(file, edit.list, &options, column.as_deref()))
        .await?;
    let read = values.len();
    let ListCounts { changed, size } = match dry_run {
        true => app.order_client.change_list(operator, edit, values, true).await?,
        false => change_values(app, operator, edit, values).await?,
    };
    Ok(ListChange { read, changed, size, understood: understood.into() })
}

pub(super) async fn change_values(
    app: &App,
    operator: String,
    edit: ListEdit,
    values: Vec<String>,
) -> Result<ListCounts> {
    let counts = app.order_client.change_list(operator, edit, values, false).await?;
    if edit.sale_id == SaleId::WHOLE_SHOP {
        app.blocks.refresh().await?;
    }
    // Codes are stock, and a block list switches a check on.
    for sale in app.order_client.sales(&[edit.sale_id]).await? {
        sales::take_in(app, sale).await;
    }
    Ok(counts)
}
