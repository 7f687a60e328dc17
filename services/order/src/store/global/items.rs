//! What is sold. An item may have many sales.

use seckill_domain::{Item, ItemId};
use seckill_platform::database::{Connection, Row, Sql, sql};

use crate::store::columns::Result;

const SELECT_ITEMS: &str = "SELECT id AS item_id, name, description, image_url FROM items ";

pub async fn insert(transaction: &mut Connection, item: &Item) -> Result<()> {
    let row = [
        item.id.0.into(),
        item.name.as_str().into(),
        item.description.as_str().into(),
        item.image_url.as_deref().into(),
    ];
    transaction.insert("INSERT INTO items (id, name, description, image_url)", vec![row]).await
}

pub async fn update(transaction: &mut Connection, item: &Item) -> Result<()> {
    let update = sql("UPDATE items SET name = ?, description = ?, image_url = ? WHERE id = ?");
    let update = update.bind(&*item.name).bind(&*item.description).bind(item.image_url.as_deref());
    transaction.execute(update.bind(item.id.0)).await.map(drop)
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

fn select(id: ItemId) -> Sql {
    sql(SELECT_ITEMS).push("WHERE id = ?").bind(id.0)
}

pub(in crate::store) fn read(row: &Row) -> Result<Item> {
    Ok(Item {
        id: ItemId(row.get("item_id")?),
        name: row.get("name")?,
        description: row.get("description")?,
        image_url: row.get("image_url")?,
    })
}
