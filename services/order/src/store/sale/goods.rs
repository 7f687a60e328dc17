//! What orders are for. It is read once for each variant: joined to every order, it would cost a
//! batch of payments more than the extra query does.

use std::collections::{BTreeMap, BTreeSet};

use seckill_domain::{
    Order, SaleId, VariantId,
    naming::{self, FormerName},
};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::{Result, read_former_names};

pub(super) struct Goods(BTreeMap<(SaleId, VariantId), Good>);

struct Good {
    currency: String,
    has_rules: bool,
    sku: Option<String>,
    name: String,
    former_names: Vec<FormerName>,
    item_name: String,
    item_former_names: Vec<FormerName>,
}

impl Goods {
    pub async fn of(connection: &mut Connection, orders: &[Order]) -> Result<Self> {
        if orders.is_empty() {
            return Ok(Self(BTreeMap::new()));
        }
        let distinct = |id: fn(&Order) -> i64| orders.iter().map(id).collect::<BTreeSet<_>>();
        let query = sql("SELECT /*! STRAIGHT_JOIN */ v.sale_id, v.id, v.sku, v.name, v.former_names,
            i.name AS item_name, i.former_names AS item_former_names, s.currency, s.rules IS NOT NULL AS has_rules
            FROM variants v /*! FORCE INDEX (PRIMARY) */ CROSS JOIN sales s ON s.id = v.sale_id
            CROSS JOIN items i /*! FORCE INDEX (PRIMARY) */ ON i.id = COALESCE(v.item_id, s.item_id)
            WHERE v.sale_id IN ");
        let query = query.list(distinct(|order| order.sale_id.0));
        let query = query.push(" AND v.id + 0 IN ").list(distinct(|order| order.variant_id.0));
        Ok(Self(connection.fetch_as(query, read).await?.into_iter().collect()))
    }

    /// Gives the order its currency, and the names of its time. Says whether its variant is known.
    pub fn describe(&self, order: &mut Order) -> bool {
        let Some(good) = self.0.get(&(order.sale_id, order.variant_id)) else { return false };
        let at_ms = order.bill().exchanged_at_ms.unwrap_or(order.created_at_ms);
        (order.variant_name, order.sku) =
            naming::as_of(at_ms, good.former_names.clone(), good.name.clone(), good.sku.clone());
        order.item_name =
            naming::as_of(at_ms, good.item_former_names.clone(), good.item_name.clone(), None).0;
        order.total.currency.clone_from(&good.currency);
        true
    }

    pub fn may_have_codes(&self, order: &Order) -> bool {
        self.0.get(&(order.sale_id, order.variant_id)).is_some_and(|good| good.has_rules)
    }
}

fn read(row: &Row) -> Result<((SaleId, VariantId), Good)> {
    let good = Good {
        currency: row.get("currency")?,
        has_rules: row.get::<i64>("has_rules")? != 0,
        sku: row.get("sku")?,
        name: row.get("name")?,
        former_names: read_former_names(row, "former_names")?,
        item_name: row.get("item_name")?,
        item_former_names: read_former_names(row, "item_former_names")?,
    };
    Ok(((SaleId(row.get("sale_id")?), VariantId(row.get("id")?)), good))
}
