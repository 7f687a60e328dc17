//! Finding, exporting and changing committed orders. Each change is safe to repeat.

use futures_util::{Stream, StreamExt, stream};
use seckill_api::{Id, OperatorOrderView, Page};
use seckill_domain::{
    Actor, BuyerKind, CampaignId, Change, HistoryEntry, Order, OrderId, SaleId, require::require,
};

pub use crate::backends::order_client::OrderFilter;
use crate::{
    app::{error::Result, providers::amounts, state::App},
    backends::Unavailable,
    sale::SaleRuntime,
};

/// Oldest first, with the customers' names.
pub async fn find(
    app: &App,
    filter: OrderFilter,
    after: Option<OrderId>,
    limit: usize,
) -> Result<Page<OperatorOrderView>> {
    require(filter.search.is_none() || filter.words.is_none(), || {
        "customer: give either it or q".into()
    })?;
    // Whoever asks for one order by its id may be about to change it.
    let may_lag = filter.search.as_deref().and_then(Id::parse).is_none();
    let orders = app.order_client.find_orders(filter, may_lag, after, limit + 1).await?;
    let mut page = Page::of(orders, limit, |order| order.id, OperatorOrderView::from);
    let account = |it: &OperatorOrderView| {
        it.buyer.clone().filter(|_| it.buyer_kind == BuyerKind::Account.name())
    };
    let ids: Vec<_> = page.items.iter().filter_map(account).collect();
    let names = if ids.is_empty() {
        Default::default()
    } else {
        app.order_client.account_names(ids).await?
    };
    for it in &mut page.items {
        let in_address = it.order.address.as_ref().and_then(|address| address.name.clone());
        it.customer_name = in_address.or_else(|| names.get(&account(it)?).cloned());
    }
    Ok(page)
}

pub async fn with_history(
    app: &App,
    sale_id: SaleId,
    order_id: OrderId,
) -> Result<(Order, Vec<HistoryEntry>)> {
    Ok(app.order_client.history(sale_id, order_id).await?)
}

/// All of a sale's orders, a page at a time. They name buyers, so the log records which `sheet` was made.
pub async fn export(
    app: &App,
    operator: String,
    sale_id: SaleId,
    sheet: &str,
) -> Result<impl Stream<Item = std::result::Result<Vec<Order>, Unavailable>> + use<>> {
    app.order_client.record_action(operator, "sale.export", Some(sale_id), sheet).await?;
    Ok(app.order_client.order_pages(sale_id, true))
}

pub async fn export_campaign(
    app: &App,
    operator: String,
    id: CampaignId,
) -> Result<impl Stream<Item = std::result::Result<Vec<Order>, Unavailable>> + use<>> {
    let (ids, client) = (
        Vec::from_iter(super::campaigns::sales_of(app, id).await?.iter().map(|sale| sale.id)),
        app.order_client.clone(),
    );
    client.record_action(operator, "campaign.export", None, &format!("campaign {id}")).await?;
    Ok(stream::iter(ids).flat_map(move |id| client.order_pages(id, true)))
}

pub async fn change(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    order_id: OrderId,
    change: Change,
) -> Result<Order> {
    amounts::check_refund(app, &sale.snapshot().terms().currency, &change)?;
    Ok(sale.changes.apply(order_id, change, Actor::Operator(operator)).await?)
}

/// Gives how many orders it changed, and how many could not take it.
pub async fn change_all(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    change: Change,
) -> Result<(i64, i64)> {
    amounts::check_refund(app, &sale.snapshot().terms().currency, &change)?;
    if let Change::GrantRefund(request) = &change {
        let is_part = request.amount.or(request.quantity).is_some();
        require(request.codes.is_empty(), || "codes: they belong to one order".into())?;
        require(!is_part || request.reference.is_some(), || {
            "reference: a part for all orders needs one, so that it is safe to send again".into()
        })?;
    }
    let changed = app.order_client.change_all(operator, sale.id(), change).await?;
    sale.follower.show_changes().await;
    Ok(changed)
}
