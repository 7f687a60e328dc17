//! Compares a sale's books with the providers', a step at a time: first each order that has had a
//! session, then each provider's own list, for payments whose order or session we have lost.

use futures_util::{StreamExt, TryStreamExt, stream};
use seckill_api::{Difference, Reconciliation};
use seckill_domain::{
    Change, DisputeState, Order, OrderId, ProviderKind, Refusal, SessionState, TransferState,
    limits::MAX_PAGE, state_machine,
};
use seckill_payments::{About, Notice, SessionOf};
use seckill_platform::clock;
use seckill_text::money;

use super::follow::{provider, record};
use crate::{
    app::{error::Result, state::App},
    backends::order_client::OrderFilter,
    sale::SaleRuntime,
};

const ORDERS_PER_STEP: usize = 40;
const ORDERS_AT_ONCE: usize = 4;
/// A sale's start can be moved after its first orders.
const LIST_FROM_BEFORE_START_MS: i64 = 30 * 24 * 3_600_000;

struct Finding {
    provider: ProviderKind,
    detail: String,
    /// The change that would bring the books in line, if there is one.
    remedy: Option<Change>,
}

/// `after` is an order's id, or a provider's name with a colon and its own cursor.
pub async fn step(
    app: &App,
    sale: &SaleRuntime,
    after: Option<&str>,
    repair: bool,
) -> Result<Reconciliation> {
    if app.payments.providers.is_empty() {
        return Err(Refusal::conflict("not_configured", "no payment provider is set up").into());
    }
    let unknown = || Refusal::invalid("after: it must be the `next` of the step before");
    match after.map(|text| text.split_once(':').ok_or(text)) {
        None => compare_orders(app, sale, None, repair).await,
        Some(Err(id)) => {
            compare_orders(app, sale, Some(OrderId(id.parse().map_err(|_| unknown())?)), repair)
                .await
        }
        Some(Ok((name, cursor))) => {
            let kind = ProviderKind::from_name(name).ok_or_else(unknown)?;
            compare_list(app, sale, kind, Some(cursor).filter(|text| !text.is_empty()), repair)
                .await
        }
    }
}

fn list_after(app: &App, done: Option<ProviderKind>) -> Option<String> {
    let kinds = app.payments.providers.iter().map(|provider| provider.kind());
    kinds.filter(|kind| Some(*kind) > done).min().map(|kind| format!("{}:", kind.name()))
}

async fn compare_orders(
    app: &App,
    sale: &SaleRuntime,
    after: Option<OrderId>,
    repair: bool,
) -> Result<Reconciliation> {
    let filter = OrderFilter {
        words: None,
        sale_id: Some(sale.id()),
        search: None,
        status: None,
        only_refund_due: false,
    };
    let mut orders = app.order_client.find_orders(filter, false, after, MAX_PAGE).await?;
    let end_of_page = orders.get(MAX_PAGE - 1).map(|order| order.id);
    orders.retain(|order| !order.bill().sessions.is_empty());
    orders.truncate(ORDERS_PER_STEP);
    let last = orders.get(ORDERS_PER_STEP - 1).map(|order| order.id).or(end_of_page);
    let compared = orders.len() as i64;
    let compare = |order: Order| async move {
        let findings = [payments_of(app, &order).await?, returns_of(app, &order).await?];
        report(sale, order, findings.into_iter().flatten().collect(), repair).await
    };
    let differences =
        stream::iter(orders).map(compare).buffered(ORDERS_AT_ONCE).try_concat().await?;
    Ok(Reconciliation {
        compared,
        differences,
        next: last.map(|id| id.to_string()).or(list_after(app, None)),
    })
}

fn missing_payment(
    order: Option<&Order>,
    provider: ProviderKind,
    change: Change,
) -> Option<Finding> {
    let report = change.payment()?;
    let there = format!(
        "payment {} of {}",
        report.payment_id,
        money::display(report.money.amount, &report.money.currency)
    );
    let (detail, remedy) = match order.map(|order| order.payment(&report.payment_id)) {
        None => (format!("{there} is for an order that is not in the books"), None),
        Some(None) => (format!("{there} is not in the books"), Some(change)),
        Some(Some(ours)) if ours.money != report.money => {
            (format!("{there} has another amount in the books"), None)
        }
        Some(Some(_)) => return None,
    };
    Some(Finding { provider, detail, remedy })
}

async fn payments_of(app: &App, order: &Order) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (number, session) in (0..).zip(&order.bill().sessions).filter(|(_, it)| it.id.is_some()) {
        let kind = session.provider;
        let answer = match provider(app, kind)?.ask(SessionOf { order, number, session }).await {
            Err(seckill_payments::Error::Refused(_)) => None,
            answer => Some(answer?).filter(|change| change.payment().is_some()),
        };
        let unconfirmed = || Finding {
            provider: kind,
            detail: "the books have a payment that the provider does not".into(),
            remedy: None,
        };
        findings.extend(match answer {
            Some(change) => missing_payment(Some(order), kind, change),
            None => (session.state == SessionState::Paid).then(unconfirmed),
        });
    }
    Ok(findings)
}

async fn returns_of(app: &App, order: &Order) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (payment, kind) in order.payments.iter().filter_map(|it| Some((it, it.provider?))) {
        let (show, mut returned) = (|amount| money::display(amount, &payment.money.currency), 0);
        let returns = match provider(app, kind)?.returns_of(order, payment).await {
            Err(seckill_payments::Error::Refused(_)) => Vec::new(),
            returns => returns?,
        };
        let found_before = findings.len();
        for change in returns {
            let (what, amount, state, has_gone) = match &change {
                Change::TransferUpdate(it) => {
                    ("refund", it.amount, it.state.name(), it.state == TransferState::Succeeded)
                }
                Change::DisputeUpdate(it) => {
                    ("dispute", it.amount, it.state.name(), it.state == DisputeState::Lost)
                }
                _ => continue,
            };
            returned += if has_gone { amount } else { 0 };
            if state_machine::would_change(order, &change, clock::now_ms())? {
                let detail = format!(
                    "a {what} of {} is {state} at the provider, and not in the books",
                    show(amount)
                );
                findings.push(Finding { provider: kind, detail, remedy: Some(change) });
            }
        }
        // What was paid back by hand has no id.
        let ours = order
            .bill()
            .transfers
            .iter()
            .filter(|it| it.payment_id == payment.id && it.id.is_some());
        let ours: i64 =
            ours.filter(|it| it.state == TransferState::Succeeded).map(|it| it.amount).sum();
        if ours != returned && findings.len() == found_before {
            let detail = format!(
                "{} has gone back by the books, and {} by the provider",
                show(ours),
                show(returned)
            );
            findings.push(Finding { provider: kind, detail, remedy: None });
        }
    }
    Ok(findings)
}

async fn compare_list(
    app: &App,
    sale: &SaleRuntime,
    kind: ProviderKind,
    cursor: Option<&str>,
    repair: bool,
) -> Result<Reconciliation> {
    let from_ms = (sale.snapshot().terms().starts_at_ms - LIST_FROM_BEFORE_START_MS).max(0);
    let (notices, next) = provider(app, kind)?.payments_since(from_ms, cursor).await?;
    let of_this_sale = |Notice { about, change }| match about {
        About::Order(sale_id, order_id) if sale_id == sale.id() => Some((order_id, change)),
        _ => None,
    };
    let (ids, changes): (Vec<_>, Vec<_>) = notices.into_iter().filter_map(of_this_sale).unzip();
    let (orders, mut differences) =
        (app.order_client.orders_by_id(sale.id(), &ids, true).await?, Vec::new());
    for (id, change) in ids.into_iter().zip(changes) {
        let order = orders.iter().find(|order| order.id == id);
        let Change::ProviderPayment(paid) = &change else { continue };
        let session =
            order.and_then(|order| order.bill().sessions.get(usize::try_from(paid.session).ok()?));
        if session.is_none_or(|session| session.id.is_none()) {
            let findings = missing_payment(order, kind, change).into_iter().collect();
            let order = order.cloned().unwrap_or(Order { id, ..Order::default() });
            differences.extend(report(sale, order, findings, repair).await?);
        }
    }
    let next =
        next.map(|cursor| format!("{}:{cursor}", kind.name())).or(list_after(app, Some(kind)));
    Ok(Reconciliation { compared: 0, differences, next })
}

async fn report(
    sale: &SaleRuntime,
    mut order: Order,
    findings: Vec<Finding>,
    repair: bool,
) -> Result<Vec<Difference>> {
    let mut differences = Vec::new();
    for Finding { provider, detail, remedy } in findings {
        let remedy = remedy.filter(|_| repair);
        differences.push(Difference {
            order_id: order.id.into(),
            provider: provider.name().into(),
            detail,
            repaired: remedy.is_some(),
        });
        if let Some(change) = remedy {
            order = record(sale, order, change, provider).await?;
        }
    }
    Ok(differences)
}
