//! What is sold. An item may have many sales.

use prost::Message;
use seckill_domain::{FormerName, Item, ItemId, limits::MAX_PAGE};
use seckill_platform::database::{Connection, Row, Sql, sql};
use seckill_proto::Photos;
use std::collections::BTreeSet;

use crate::store::columns::{Result, with_former_name};

const SELECT_ITEMS: &str = "SELECT id AS item_id, name, description, image_url, photos FROM items ";

pub async fn insert(transaction: &mut Connection, item: &Item) -> Result<()> {
    let row = [
        item.id.0.into(),
        item.name.as_str().into(),
        item.description.as_str().into(),
        item.image_url.as_deref().into(),
        photos_value(item).into(),
    ];
    transaction
        .insert("INSERT INTO items (id, name, description, image_url, photos)", vec![row])
        .await
}

pub async fn update(
    transaction: &mut Connection,
    before: &Item,
    item: &Item,
    now_ms: i64,
) -> Result<()> {
    let mut former_names = None;
    if before.name != item.name {
        let query = sql("SELECT former_names FROM items WHERE id = ?").bind(item.id.0);
        let name = FormerName { until_ms: now_ms, name: before.name.clone(), sku: None };
        former_names = Some(with_former_name(transaction, query, name).await?);
    }
    let update = sql("UPDATE items SET name = ?, description = ?, image_url = ?, photos = ?,
        former_names = COALESCE(?, former_names) WHERE id = ?");
    let update = update.bind(&*item.name).bind(&*item.description).bind(item.image_url.as_deref());
    transaction
        .execute(update.bind(photos_value(item)).bind(former_names).bind(item.id.0))
        .await
        .map(drop)
}

fn photos_value(item: &Item) -> Option<Vec<u8>> {
    (!item.photos.is_empty()).then(|| Photos { urls: item.photos.clone() }.encode_to_vec())
}

pub(in crate::store) async fn by_ids(
    connection: &mut Connection,
    ids: BTreeSet<ItemId>,
) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for page in Vec::from_iter(ids).chunks(MAX_PAGE) {
        let query = sql(SELECT_ITEMS).push("WHERE id IN ").list(page.iter().map(|id| id.0));
        items.extend(connection.fetch_as(query, read).await?);
    }
    Ok(items)
}

pub async fn find(connection: &mut Connection, id: ItemId) -> Result<Option<Item>> {
    Ok(connection.fetch_as(select(id), read).await?.pop())
}

pub async fn lock(transaction: &mut Connection, id: ItemId) -> Result<Option<Item>> {
    Ok(transaction.fetch_as(select(id).for_update(), read).await?.pop())
}

/// By name, without the items of rehearsals.
pub async fn page(
    connection: &mut Connection,
    after_id: Option<ItemId>,
    limit: i64,
) -> Result<Vec<Item>> {
    let query = sql(SELECT_ITEMS)
        .push("WHERE id NOT IN (SELECT item_id FROM sales WHERE rehearsal IS NOT NULL)")
        .push_if(
            " AND (name, id) > (SELECT name, id FROM items WHERE id = ?)",
            after_id.map(i64::from),
        );
    connection.fetch_as(query.push(" ORDER BY name, id LIMIT ?").bind(limit), read).await
}

/// By id, with those of rehearsals.
pub async fn page_by_id(connection: &mut Connection, after_id: ItemId) -> Result<Vec<Item>> {
    let query = sql(SELECT_ITEMS).push("WHERE id > ? ORDER BY id LIMIT ?");
    connection.fetch_as(query.bind(after_id.0).bind(MAX_PAGE as i64), read).await
}

fn select(id: ItemId) -> Sql {
    sql(SELECT_ITEMS).push("WHERE id = ?").bind(id.0)
}

pub(in crate::store) fn read(row: &Row) -> Result<Item> {
    Ok(Item {
        id: ItemId(row.get("item_id")?),
        name: row.get("name")?,
        description: row.get("description")?,
        image_url: row.get("image_url")?,
        photos: row.decode("photos", Photos::decode)?.unwrap_or_default().urls,
    })
}
