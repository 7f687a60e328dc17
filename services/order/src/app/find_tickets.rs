//! Finding a guest who has no ticket to show, and the codes that open a presale.

use seckill_domain::{
    Order, OrderId, Refusal, SaleId, door,
    limits::MAX_PAGE,
    require::{require, require_page_of_ids},
    search::has_each_word,
};
use seckill_platform::database::Database;

use crate::{
    error::Result,
    store::sale::{list_members, orders, sales},
};

const MAX_FOUND: usize = 20;
const LEAST_CHARS: usize = 2;

/// Names are stored inside the orders' details, so it reads through the sale.
pub async fn by_name(database: &Database, sale_id: SaleId, name: &str) -> Result<Vec<Order>> {
    require(name.trim().chars().count() >= LEAST_CHARS, || {
        format!("name: type at least {LEAST_CHARS} characters")
    })?;
    let sale = sales::find(&mut database.read().await?, sale_id)
        .await?
        .ok_or(Refusal::not_found("sale"))?;
    let is_found = |order: &Order| {
        order.codes.iter().any(|code| door::is_found_by(name, &sale.terms.rules, order, code))
    };
    let (mut found, mut after) = (Vec::new(), Some(OrderId(0)));
    while let Some(after_id) = after.filter(|_| found.len() < MAX_FOUND) {
        let mut connection = database.read().await?;
        let page =
            orders::personal_data(&mut connection, sale_id, after_id, MAX_PAGE as i64).await?;
        after = page.get(MAX_PAGE - 1).map(|it| it.id);
        let likely = page.into_iter().filter(|it| has_each_word(&it.text, name));
        let ids: Vec<_> = likely.map(|it| it.id).collect();
        if !ids.is_empty() {
            found.extend(
                orders::by_ids(&mut connection, sale_id, &ids).await?.into_iter().filter(is_found),
            );
        }
    }
    found.truncate(MAX_FOUND);
    Ok(found)
}

pub async fn access_codes(
    database: &Database,
    sale_id: SaleId,
    codes: Vec<String>,
) -> Result<Vec<String>> {
    require_page_of_ids(&codes)?;
    Ok(list_members::access_codes(&mut database.read().await?, sale_id, codes).await?)
}
