//! Orders by part of a name or an e-mail. No index helps with that, so it reads through the sales.

use seckill_domain::{
    Order, OrderId, PaymentState, SaleId,
    limits::MAX_PAGE,
    search::{finds_order, has_each_word},
};
use seckill_platform::database::Connection;

use crate::{
    error::Result,
    store::{
        across::{self, orders::OrderFilter},
        global::accounts,
        sale::{orders, payments},
    },
};

/// Oldest first, with their payments.
pub async fn find(
    connection: &mut Connection,
    words: &str,
    filter: &OrderFilter,
) -> Result<Vec<Order>> {
    let sale_ids = match filter.sale_id {
        Some(id) => vec![id],
        None => across::sales::real(connection, i64::MIN).await?,
    };
    let (mut found, limit): (Vec<Order>, _) = (Vec::new(), filter.limit as usize);
    for sale_id in sale_ids {
        let mut after = Some(filter.after_id.unwrap_or(OrderId(0)));
        while let Some(after_id) =
            after.filter(|id| found.get(limit - 1).is_none_or(|last| *id < last.id))
        {
            let page;
            (page, after) = page_after(connection, sale_id, after_id, words).await?;
            found.extend(page.into_iter().filter(|order| passes(order, filter)));
            found.sort_by_key(|order| order.id);
            found.truncate(limit);
        }
    }
    Ok(found)
}

/// Those of a page that the words find, and where the next page starts.
async fn page_after(
    connection: &mut Connection,
    sale_id: SaleId,
    after_id: OrderId,
    words: &str,
) -> Result<(Vec<Order>, Option<OrderId>)> {
    let page = orders::personal_data(connection, sale_id, after_id, MAX_PAGE as i64).await?;
    let mut named = accounts::names(connection, page.iter().map(|it| &*it.buyer)).await?;
    named.retain(|_, name| has_each_word(name, words));
    let likely =
        page.iter().filter(|it| named.contains_key(&it.buyer) || has_each_word(&it.text, words));
    let (ids, mut found): (Vec<_>, _) = (likely.map(|it| it.id).collect(), Vec::new());
    if !ids.is_empty() {
        found = orders::by_ids(connection, sale_id, &ids).await?;
        found.retain(|order| {
            finds_order(words, order)
                || order.buyer.as_ref().is_some_and(|buyer| named.contains_key(&buyer.id))
        });
        payments::attach(connection, &mut found).await?;
    }
    Ok((found, page.get(MAX_PAGE - 1).map(|it| it.id)))
}

fn passes(order: &Order, filter: &OrderFilter) -> bool {
    let is_owed =
        order.refund_due > 0 || order.payments.iter().any(|it| it.state == PaymentState::RefundDue);
    filter.status.is_none_or(|status| status == order.status)
        && (is_owed || !filter.only_refund_due)
}
