//! The products that sales offer.

use seckill_domain::{Item, ItemEdit, ItemId};

use crate::app::{error::Result, state::App};

pub async fn create(app: &App, operator: String, item: Item) -> Result<Item> {
    Ok(app.order_client.create_item(operator, item).await?)
}

/// By name.
pub async fn list(app: &App, after: Option<ItemId>, limit: usize) -> Result<Vec<Item>> {
    Ok(app.order_client.list_items(after, limit).await?)
}

pub async fn get(app: &App, id: ItemId) -> Result<Item> {
    Ok(app.order_client.item(id).await?)
}

pub async fn edit(app: &App, operator: String, id: ItemId, edit: ItemEdit) -> Result<Item> {
    Ok(app.order_client.edit_item(operator, id, edit).await?)
}
