//! A new item.

use seckill_domain::{Item, ItemId, validation};
use seckill_platform::database::{Connection, Database};

use super::new_id::new_id;
use crate::{
    error::Result,
    store::global::{items, operator_log},
};

pub async fn create(database: &Database, operator: &str, item: Item) -> Result<Item> {
    let mut transaction = database.transaction().await?;
    let item = create_in(&mut transaction, operator, item).await?;
    transaction.commit().await?;
    Ok(item)
}

pub(super) async fn create_in(
    transaction: &mut Connection,
    operator: &str,
    item: Item,
) -> Result<Item> {
    let item = Item { id: ItemId(new_id()), ..item };
    validation::check_item(&item)?;
    items::insert(transaction, &item).await?;
    let action = operator_log::action(operator, "item.create", None, &format!("item {}", item.id));
    operator_log::add(transaction, vec![action]).await?;
    Ok(item)
}
