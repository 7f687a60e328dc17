//! A sale's variants.

use std::collections::HashMap;

use seckill_domain::{FormerName, SaleId, Variant, VariantId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::{Result, with_former_name};

/// With no stock yet: that is set under the sale's lock, like any later change to it.
pub async fn insert(
    transaction: &mut Connection,
    SaleId(id): SaleId,
    first_position: i64,
    variants: &[Variant],
) -> Result<()> {
    let head =
        "INSERT INTO variants (sale_id, id, position, name, sku, price, list_price, item_id)";
    let rows = variants.iter().zip(first_position..).map(|(variant, position)| {
        [
            id.into(),
            variant.id.0.into(),
            position.into(),
            variant.name.as_str().into(),
            variant.sku.as_deref().into(),
            variant.price.into(),
            variant.list_price.into(),
            variant.item_id.map(i64::from).into(),
        ]
    });
    transaction.insert(head, rows.collect()).await?;
    let head = "INSERT INTO stocks (sale_id, variant_id, stock, available, held)";
    let rows = variants.iter().map(|variant| [id, variant.id.0, 0, 0, 0].map(Into::into));
    transaction.insert(head, rows.collect()).await
}

pub async fn update(
    transaction: &mut Connection,
    SaleId(id): SaleId,
    before: &Variant,
    variant: &Variant,
    now_ms: i64,
) -> Result<()> {
    let mut former_names = None;
    if (&before.name, &before.sku) != (&variant.name, &variant.sku) {
        let query = sql("SELECT former_names FROM variants WHERE sale_id = ? AND id = ?")
            .bind(id)
            .bind(variant.id.0);
        let name =
            FormerName { until_ms: now_ms, name: before.name.clone(), sku: before.sku.clone() };
        former_names = Some(with_former_name(transaction, query, name).await?);
    }
    let update = sql("UPDATE variants SET name = ?, sku = ?, price = ?, list_price = ?,
        former_names = COALESCE(?, former_names) WHERE sale_id = ? AND id = ?");
    let update = update
        .bind(&*variant.name)
        .bind(variant.sku.as_deref())
        .bind(variant.price)
        .bind(variant.list_price);
    transaction.execute(update.bind(former_names).bind(id).bind(variant.id.0)).await.map(drop)
}

/// An earlier time stays, unless `at_ms` is `None`.
pub async fn set_sold_out(
    transaction: &mut Connection,
    sale_id: SaleId,
    id: VariantId,
    at_ms: Option<i64>,
) -> Result<()> {
    let update = sql(
        "UPDATE variants SET sold_out_at_ms = CASE WHEN ? THEN COALESCE(sold_out_at_ms, ?) END WHERE sale_id = ? AND id = ?",
    );
    transaction
        .execute(update.bind(at_ms.is_some()).bind(at_ms).bind(sale_id.0).bind(id.0))
        .await
        .map(drop)
}

pub async fn price(connection: &mut Connection, sale_id: SaleId, id: VariantId) -> Result<i64> {
    let query = sql("SELECT price FROM variants WHERE sale_id = ? AND id = ?");
    connection.fetch_one(query.bind(sale_id.0).bind(id.0)).await?.get("price")
}

pub(super) async fn of_sales(
    connection: &mut Connection,
    ids: impl Iterator<Item = SaleId>,
) -> Result<HashMap<SaleId, Vec<Variant>>> {
    // To everybody else, units that are withheld for a waiting list are held.
    let query = sql("SELECT v.sale_id, v.id, v.name, v.sku, v.price, v.list_price, v.item_id, v.sold_out_at_ms,
        k.stock + k.withheld AS stock, k.available, k.held + k.withheld AS held
        FROM variants v JOIN stocks k ON k.sale_id = v.sale_id AND k.variant_id = v.id WHERE v.sale_id IN ")
    .list(ids.map(i64::from))
    .push(" ORDER BY v.sale_id, v.position");
    let mut variants: HashMap<SaleId, Vec<Variant>> = HashMap::new();
    for row in connection.fetch_all(query).await? {
        variants.entry(SaleId(row.get("sale_id")?)).or_default().push(read(&row)?);
    }
    Ok(variants)
}

fn read(row: &Row) -> Result<Variant> {
    Ok(Variant {
        id: VariantId(row.get("id")?),
        name: row.get("name")?,
        sku: row.get("sku")?,
        price: row.get("price")?,
        list_price: row.get("list_price")?,
        stock: row.get("stock")?,
        available: row.get("available")?,
        held: row.get("held")?,
        item_id: row.get::<Option<i64>>("item_id")?.map(Into::into),
        sold_out_at_ms: row.get("sold_out_at_ms")?,
    })
}
