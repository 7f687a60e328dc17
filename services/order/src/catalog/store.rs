use std::collections::HashMap;

use prost::Message;
use seckill_platform::{
    clock,
    database::{Connection, DatabaseError, Row, Sql, sql},
};
use seckill_proto::{CurrentSale, Item, Named, Rules, Sale, Terms, Variant, Visibility};

use super::CURRENT_FOR;
use crate::{
    error::{Error, Result},
    raffle,
};

const SELECT_ITEMS: &str = "SELECT id AS item_id, name, description, image_url FROM items ";
const SELECT_SALES: &str = "SELECT s.id, s.item_id, s.reference, s.currency, s.starts_at_ms,
        s.ends_at_ms, s.max_quantity, s.pay_within_secs, s.visibility, s.time_zone, s.send_mail,
        s.paused_at_ms, s.version, s.log_head, s.active_until_ms, s.sold_out_at_ms,
        s.rules, s.open_entries, s.blocked, s.claimed, r.record, i.name, i.description, i.image_url
    FROM sales s JOIN items i ON i.id = s.item_id LEFT JOIN raffles r ON r.sale_id = s.id ";

pub async fn insert_item(transaction: &mut Connection, item: &Item) -> Result<()> {
    let row = [
        item.id.into(),
        item.name.as_str().into(),
        item.description.as_str().into(),
        item.image_url.as_deref().into(),
    ];
    Ok(transaction
        .insert("INSERT INTO items (id, name, description, image_url)", vec![row])
        .await?)
}

fn select_item(id: i64) -> Sql {
    sql(SELECT_ITEMS).push("WHERE id = ?").bind(id)
}

pub async fn item(connection: &mut Connection, id: i64) -> Result<Option<Item>> {
    Ok(connection.fetch_as(select_item(id), read_item).await?.pop())
}

pub async fn page_of_items(
    connection: &mut Connection,
    after_id: Option<i64>,
    limit: i64,
) -> Result<Vec<Item>> {
    let query = sql(SELECT_ITEMS)
        .push_if("WHERE (name, id) > (SELECT name, id FROM items WHERE id = ?)", after_id);
    Ok(connection.fetch_as(query.push(" ORDER BY name, id LIMIT ?").bind(limit), read_item).await?)
}

pub async fn lock_item(transaction: &mut Connection, id: i64) -> Result<Option<Item>> {
    Ok(transaction.fetch_as(select_item(id).for_update(), read_item).await?.pop())
}

/// The item's sales get new versions, so that gateways fetch them again.
pub async fn update_item(transaction: &mut Connection, item: &Item) -> Result<()> {
    let update = sql("UPDATE items SET name = ?, description = ?, image_url = ? WHERE id = ?");
    let update = update.bind(&*item.name).bind(&*item.description).bind(item.image_url.as_deref());
    transaction.execute(update.bind(item.id)).await?;
    transaction
        .execute(sql("UPDATE sales SET version = version + 1 WHERE item_id = ?").bind(item.id))
        .await?;
    Ok(())
}

/// All that an operator can edit, apart from the stock.
pub async fn update_sale(
    transaction: &mut Connection,
    before: &Sale,
    sale: &Sale,
    now_ms: i64,
) -> Result<()> {
    let terms = sale.terms.clone().unwrap_or_default();
    let update = sql("UPDATE sales SET starts_at_ms = ?, ends_at_ms = ?, max_quantity = ?,
            pay_within_secs = ?, visibility = ?, time_zone = ?, send_mail = ?, rules = ?,
            paused_at_ms = CASE WHEN ? THEN COALESCE(paused_at_ms, ?) END
        WHERE id = ?")
    .bind(terms.starts_at_ms)
    .bind(terms.ends_at_ms)
    .bind(terms.max_quantity)
    .bind(terms.pay_within_secs)
    .bind(terms.visibility().name())
    .bind(terms.time_zone)
    .bind(terms.send_mail)
    .bind(terms.rules.as_ref().map(Rules::encode_to_vec));
    transaction.execute(update.bind(sale.paused).bind(now_ms).bind(sale.id)).await?;

    for variant in sale.variants.iter().filter(|variant| !before.variants.contains(variant)) {
        let update = sql(
            "UPDATE variants SET name = ?, sku = ?, price = ?, list_price = ? WHERE sale_id = ? AND id = ?",
        );
        let update = update
            .bind(&*variant.name)
            .bind(variant.sku.as_deref())
            .bind(variant.price)
            .bind(variant.list_price);
        transaction.execute(update.bind(sale.id).bind(variant.id)).await?;
    }
    Ok(())
}

/// With no stock yet: that is set under the sale's lock, like any later change to it.
pub async fn insert_sale(
    transaction: &mut Connection,
    id: i64,
    item_id: i64,
    terms: &Terms,
    variants: &[Variant],
) -> Result<()> {
    let head = "INSERT INTO sales (id, item_id, reference, currency, starts_at_ms, ends_at_ms,
        max_quantity, pay_within_secs, visibility, time_zone, send_mail, rules, version, log_head,
        active_until_ms)";
    let row = [
        id.into(),
        item_id.into(),
        terms.reference.as_deref().into(),
        terms.currency.as_str().into(),
        terms.starts_at_ms.into(),
        terms.ends_at_ms.into(),
        terms.max_quantity.into(),
        terms.pay_within_secs.into(),
        terms.visibility().name().into(),
        terms.time_zone.as_str().into(),
        terms.send_mail.into(),
        terms.rules.as_ref().map(Rules::encode_to_vec).into(),
        0.into(),
        0.into(),
        terms.ends_at_ms.into(),
    ];
    transaction.insert(head, vec![row]).await?;

    let head = "INSERT INTO variants (sale_id, id, position, name, sku, price, list_price)";
    let rows = variants.iter().zip(0..).map(|(variant, position): (_, i64)| {
        [
            id.into(),
            variant.id.into(),
            position.into(),
            variant.name.as_str().into(),
            variant.sku.as_deref().into(),
            variant.price.into(),
            variant.list_price.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await?;

    let head = "INSERT INTO stocks (sale_id, variant_id, stock, available, held)";
    let rows = variants.iter().map(|variant| [id, variant.id, 0, 0, 0].map(Into::into));
    Ok(transaction.insert(head, rows.collect()).await?)
}

pub async fn sale(connection: &mut Connection, id: i64) -> Result<Sale> {
    sales(connection, &[id]).await?.pop().ok_or(Error::NotFound("sale"))
}

pub async fn sale_by_reference(
    connection: &mut Connection,
    reference: &str,
) -> Result<Option<Sale>> {
    let query = sql(SELECT_SALES).push("WHERE s.reference = ?").bind(reference);
    Ok(load(connection, query).await?.pop())
}

pub async fn sales(connection: &mut Connection, ids: &[i64]) -> Result<Vec<Sale>> {
    load(connection, sql(SELECT_SALES).push("WHERE s.id IN ").list(ids.iter().copied())).await
}

pub async fn page_of_sales(
    connection: &mut Connection,
    after_id: Option<i64>,
    limit: i64,
) -> Result<Vec<Sale>> {
    let mut query = sql(SELECT_SALES);
    if let Some(after_id) = after_id {
        query = query
            .push(
                "WHERE (s.starts_at_ms, s.id) < (SELECT starts_at_ms, id FROM sales WHERE id = ?)",
            )
            .bind(after_id);
    }
    load(connection, query.push(" ORDER BY s.starts_at_ms DESC, s.id DESC LIMIT ?").bind(limit))
        .await
}

pub async fn active_since(connection: &mut Connection, since_ms: i64) -> Result<Vec<CurrentSale>> {
    let query = sql("SELECT id, version, log_head FROM sales WHERE active_until_ms > ?");
    let read = |row: &Row| {
        Ok(CurrentSale {
            id: row.get("id")?,
            version: row.get("version")?,
            log_head: row.get("log_head")?,
        })
    };
    Ok(connection.fetch_as(query.bind(since_ms), read).await?)
}

async fn load(connection: &mut Connection, query: Sql) -> Result<Vec<Sale>> {
    let mut sales = connection.fetch_as(query, read_sale).await?;
    if sales.is_empty() {
        return Ok(sales);
    }
    let query = sql("SELECT v.sale_id, v.id, v.name, v.sku, v.price, v.list_price,
            k.stock, k.available, k.held
        FROM variants v JOIN stocks k ON k.sale_id = v.sale_id AND k.variant_id = v.id
        WHERE v.sale_id IN ")
    .list(sales.iter().map(|sale| sale.id))
    .push(" ORDER BY v.sale_id, v.position");
    let mut variants: HashMap<i64, Vec<Variant>> = HashMap::new();
    for row in connection.fetch_all(query).await? {
        variants.entry(row.get("sale_id")?).or_default().push(read_variant(&row)?);
    }
    for sale in &mut sales {
        sale.variants = variants.remove(&sale.id).unwrap_or_default();
    }
    Ok(sales)
}

fn read_item(row: &Row) -> std::result::Result<Item, DatabaseError> {
    Ok(Item {
        id: row.get("item_id")?,
        name: row.get("name")?,
        description: row.get("description")?,
        image_url: row.get("image_url")?,
    })
}

pub fn read_rules(row: &Row) -> std::result::Result<Option<Rules>, DatabaseError> {
    row.decode("rules", Rules::decode)
}

fn read_sale(row: &Row) -> std::result::Result<Sale, DatabaseError> {
    let terms = Terms {
        currency: row.get("currency")?,
        starts_at_ms: row.get("starts_at_ms")?,
        ends_at_ms: row.get("ends_at_ms")?,
        max_quantity: row.get("max_quantity")?,
        pay_within_secs: row.get("pay_within_secs")?,
        visibility: row.parse("visibility", Visibility::from_name)?.into(),
        time_zone: row.get("time_zone")?,
        send_mail: row.get("send_mail")?,
        reference: row.get("reference")?,
        rules: read_rules(row)?,
    };
    Ok(Sale {
        id: row.get("id")?,
        version: row.get("version")?,
        log_head: row.get("log_head")?,
        item: Some(read_item(row)?),
        terms: Some(terms),
        variants: Vec::new(),
        paused: row.get::<Option<i64>>("paused_at_ms")?.is_some(),
        sold_out_at_ms: row.get("sold_out_at_ms")?,
        open_entries: row.get("open_entries")?,
        blocked: row.get("blocked")?,
        claimed: row.get("claimed")?,
        raffle: raffle::store::read_public(row)?,
        current_until_ms: row.get::<i64>("active_until_ms")? + clock::millis(CURRENT_FOR),
    })
}

fn read_variant(row: &Row) -> Result<Variant> {
    Ok(Variant {
        id: row.get("id")?,
        name: row.get("name")?,
        sku: row.get("sku")?,
        price: row.get("price")?,
        list_price: row.get("list_price")?,
        stock: row.get("stock")?,
        available: row.get("available")?,
        held: row.get("held")?,
    })
}
