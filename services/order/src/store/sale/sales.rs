//! A sale as the catalog has it: its terms, its item and its variants.

use std::{collections::HashMap, time::Duration};

use prost::Message;
use seckill_domain::{ItemId, Sale, SaleId, Terms, Variant, VariantId, Visibility};
use seckill_platform::{
    clock,
    database::{Connection, Row, Sql, sql},
};

use seckill_proto::Rehearsal;

use super::raffles;
use crate::store::{
    columns::{Result, read_rules, rules_value},
    global::items,
};

/// How long after its end or its last change a sale stays in the gateways' memory.
pub(in crate::store) const CURRENT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub(in crate::store) const SELECT_SALES: &str =
    "SELECT s.id, s.item_id, s.reference, s.currency, s.starts_at_ms,
        s.ends_at_ms, s.max_quantity, s.pay_within_secs, s.visibility, s.time_zone, s.send_mail,
        s.paused_at_ms, s.version, s.log_head, s.active_until_ms, s.sold_out_at_ms,
        s.rules, s.rehearsal, s.open_entries, s.blocked, s.claimed, r.record,
        i.name, i.description, i.image_url
    FROM sales s JOIN items i ON i.id = s.item_id LEFT JOIN raffles r ON r.sale_id = s.id ";

pub async fn find(connection: &mut Connection, id: SaleId) -> Result<Option<Sale>> {
    Ok(load(connection, select_by_ids(&[id])).await?.pop())
}

/// With no stock yet: that is set under the sale's lock, like any later change to it.
pub async fn insert(
    transaction: &mut Connection,
    SaleId(id): SaleId,
    item_id: ItemId,
    terms: &Terms,
    variants: &[Variant],
) -> Result<()> {
    let head = "INSERT INTO sales (id, item_id, reference, currency, starts_at_ms, ends_at_ms,
        max_quantity, pay_within_secs, visibility, time_zone, send_mail, rules, version, log_head,
        active_until_ms, rehearsal)";
    let row = [
        id.into(),
        item_id.0.into(),
        terms.reference.as_deref().into(),
        terms.currency.as_str().into(),
        terms.starts_at_ms.into(),
        terms.ends_at_ms.into(),
        terms.max_quantity.into(),
        terms.pay_within_secs.into(),
        terms.visibility.name().into(),
        terms.time_zone.as_str().into(),
        terms.send_mail.into(),
        rules_value(&terms.rules),
        0.into(),
        0.into(),
        terms.ends_at_ms.into(),
        terms.rehearsal.clone().map(|rehearsal| Rehearsal::from(rehearsal).encode_to_vec()).into(),
    ];
    transaction.insert(head, vec![row]).await?;

    let head = "INSERT INTO variants (sale_id, id, position, name, sku, price, list_price)";
    let rows = variants.iter().zip(0..).map(|(variant, position): (_, i64)| {
        [
            id.into(),
            variant.id.0.into(),
            position.into(),
            variant.name.as_str().into(),
            variant.sku.as_deref().into(),
            variant.price.into(),
            variant.list_price.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await?;

    let head = "INSERT INTO stocks (sale_id, variant_id, stock, available, held)";
    let rows = variants.iter().map(|variant| [id, variant.id.0, 0, 0, 0].map(Into::into));
    transaction.insert(head, rows.collect()).await
}

/// All that an operator can edit, apart from the stock.
pub async fn update(
    transaction: &mut Connection,
    before: &Sale,
    sale: &Sale,
    now_ms: i64,
) -> Result<()> {
    let terms = &sale.terms;
    let update = sql("UPDATE sales SET starts_at_ms = ?, ends_at_ms = ?, max_quantity = ?,
            pay_within_secs = ?, visibility = ?, time_zone = ?, send_mail = ?, rules = ?,
            paused_at_ms = CASE WHEN ? THEN COALESCE(paused_at_ms, ?) END
        WHERE id = ?")
    .bind(terms.starts_at_ms)
    .bind(terms.ends_at_ms)
    .bind(terms.max_quantity)
    .bind(terms.pay_within_secs)
    .bind(terms.visibility.name())
    .bind(&*terms.time_zone)
    .bind(terms.send_mail)
    .bind(rules_value(&terms.rules));
    transaction.execute(update.bind(sale.paused).bind(now_ms).bind(sale.id.0)).await?;

    for variant in sale.variants.iter().filter(|variant| !before.variants.contains(variant)) {
        let update = sql(
            "UPDATE variants SET name = ?, sku = ?, price = ?, list_price = ? WHERE sale_id = ? AND id = ?",
        );
        let update = update
            .bind(&*variant.name)
            .bind(variant.sku.as_deref())
            .bind(variant.price)
            .bind(variant.list_price);
        transaction.execute(update.bind(sale.id.0).bind(variant.id.0)).await?;
    }
    Ok(())
}

/// Pauses the sale, under a version above any that a gateway can have seen before the database lost
/// commits.
pub async fn halt(transaction: &mut Connection, id: SaleId, seen_version: i64) -> Result<()> {
    let now_ms = clock::now_ms();
    let update =
        sql("UPDATE sales SET paused_at_ms = COALESCE(paused_at_ms, ?), version = ? WHERE id = ?");
    let update = update.bind(now_ms).bind(seen_version.max(now_ms * 1000)).bind(id.0);
    transaction.execute(update).await.map(drop)
}

pub(in crate::store) fn select_by_ids(ids: &[SaleId]) -> Sql {
    sql(SELECT_SALES).push("WHERE s.id IN ").list(ids.iter().map(|id| id.0))
}

pub(in crate::store) async fn load(connection: &mut Connection, query: Sql) -> Result<Vec<Sale>> {
    let mut sales = connection.fetch_as(query, read_sale).await?;
    if sales.is_empty() {
        return Ok(sales);
    }
    // To everybody else, units that are withheld for a waiting list are held.
    let query = sql("SELECT v.sale_id, v.id, v.name, v.sku, v.price, v.list_price,
            k.stock + k.withheld AS stock, k.available, k.held + k.withheld AS held
        FROM variants v JOIN stocks k ON k.sale_id = v.sale_id AND k.variant_id = v.id
        WHERE v.sale_id IN ")
    .list(sales.iter().map(|sale| sale.id.0))
    .push(" ORDER BY v.sale_id, v.position");
    let mut variants: HashMap<i64, Vec<Variant>> = HashMap::new();
    for row in connection.fetch_all(query).await? {
        variants.entry(row.get("sale_id")?).or_default().push(read_variant(&row)?);
    }
    for sale in &mut sales {
        sale.variants = variants.remove(&sale.id.0).unwrap_or_default();
    }
    Ok(sales)
}

fn read_sale(row: &Row) -> Result<Sale> {
    let terms = Terms {
        currency: row.get("currency")?,
        starts_at_ms: row.get("starts_at_ms")?,
        ends_at_ms: row.get("ends_at_ms")?,
        max_quantity: row.get("max_quantity")?,
        pay_within_secs: row.get("pay_within_secs")?,
        visibility: row.parse("visibility", Visibility::from_name)?,
        time_zone: row.get("time_zone")?,
        send_mail: row.get("send_mail")?,
        reference: row.get("reference")?,
        rules: read_rules(row)?,
        rehearsal: row.decode("rehearsal", Rehearsal::decode)?.map(Into::into),
    };
    Ok(Sale {
        id: SaleId(row.get("id")?),
        version: row.get("version")?,
        log_head: row.get("log_head")?,
        item: items::read(row)?,
        terms,
        variants: Vec::new(),
        paused: row.get::<Option<i64>>("paused_at_ms")?.is_some(),
        sold_out_at_ms: row.get("sold_out_at_ms")?,
        open_entries: row.get("open_entries")?,
        blocked: row.get("blocked")?,
        claimed: row.get("claimed")?,
        raffle: raffles::read_public(row)?,
        current_until_ms: row.get::<i64>("active_until_ms")? + clock::millis(CURRENT_FOR),
    })
}

fn read_variant(row: &Row) -> Result<Variant> {
    Ok(Variant {
        id: VariantId(row.get("id")?),
        name: row.get("name")?,
        sku: row.get("sku")?,
        price: row.get("price")?,
        list_price: row.get("list_price")?,
        stock: row.get("stock")?,
        available: row.get("available")?,
        held: row.get("held")?,
    })
}
