//! Makes the calls that one order needs, and records what comes of them.

use std::time::Duration;

use seckill_domain::{
    Actor, Change, Order, ProviderKind,
    SessionState::{Closed, Open, Opening, Processing, Unvisited},
    TransferState,
    sessions::must_close,
};
use seckill_payments::{self as payments, Provider, SessionOf, SessionPage};

use crate::{
    app::{
        error::{Error, Result},
        state::App,
    },
    backends::Unavailable,
    sale::SaleRuntime,
};

/// A buyer who is back from paying waits for this long to see it.
const PATIENCE_ON_RETURN: Duration = Duration::from_secs(5);

impl From<payments::Error> for Error {
    fn from(error: payments::Error) -> Self {
        match error {
            payments::Error::Busy => Unavailable::new("the payment provider is busy", error).into(),
            _ => Unavailable::new("the payment provider cannot answer", error).into(),
        }
    }
}

pub fn provider(app: &App, kind: ProviderKind) -> Result<&dyn Provider> {
    let unset = || {
        Unavailable::new(
            "the payment provider is not set up",
            format_args!("{} has no keys", kind.title()),
        )
    };
    Ok(app.payments.provider(kind).ok_or_else(unset)?)
}

pub async fn record(
    sale: &SaleRuntime,
    order: Order,
    change: Change,
    from: ProviderKind,
) -> Result<Order> {
    Ok(sale.changes.apply_if_new(order, change, Actor::Service(from.name().into())).await?)
}

fn page(app: &App, SessionOf { order, session, .. }: SessionOf) -> SessionPage {
    let units = if order.quantity > 1 { format!("{} × ", order.quantity) } else { String::new() };
    let order_url =
        session.origin.clone() + &app.order_keys.order_path(order.sale_id.0, order.id.0);
    SessionPage {
        title: format!("{units}{}", order.title()).chars().take(250).collect(),
        return_url: format!("{order_url}&returned=true"),
        cancel_url: order_url,
        notify_url: format!("{}/api/v1/payments/{}", session.origin, session.provider.name()),
    }
}

/// Opens it, closes it or asks about it, whichever it needs.
pub async fn session(app: &App, sale: &SaleRuntime, order: Order, number: usize) -> Result<Order> {
    let Some(session) = order.bill().sessions.get(number) else { return Ok(order) };
    let (kind, it) =
        (session.provider, SessionOf { order: &order, number: number as i64, session });
    let answer = match (session.state, must_close(&order, number)) {
        (Opening, true) => Ok(it.becomes(Closed, None)),
        (Opening, false) => provider(app, kind)?.open(it, page(app, it)).await,
        (Open, true) => provider(app, kind)?.close(it).await,
        (Open | Unvisited | Processing, _) => provider(app, kind)?.ask(it).await,
        _ => return Ok(order),
    };
    let change = match answer {
        Ok(change) => change,
        Err(payments::Error::Refused(error)) => it.becomes(Closed, Some(error)),
        Err(payments::Error::Busy) => return Err(payments::Error::Busy.into()),
        Err(down) => {
            record(sale, order, Change::ProviderOutage, kind).await?;
            return Err(down.into());
        }
    };
    record(sale, order, change, kind).await
}

/// `order` has its payments.
pub async fn transfer(app: &App, sale: &SaleRuntime, order: Order, number: usize) -> Result<Order> {
    let is_open = |state| matches!(state, TransferState::Due | TransferState::Pending);
    let transfer = order.bill().transfers.get(number).filter(|it| is_open(it.state));
    let kind = transfer.and_then(|it| order.payment(&it.payment_id)?.provider);
    let Some((transfer, kind)) = transfer.zip(kind) else { return Ok(order) };
    let change = provider(app, kind)?.refund(&order, number as i64, transfer).await?;
    record(sale, order, change, kind).await
}

/// They are decided weeks later, when the list of what is new no longer has them.
pub async fn disputes(app: &App, sale: &SaleRuntime, mut order: Order) -> Result<()> {
    let payments =
        if order.bill().has_open_dispute() { order.payments.clone() } else { Vec::new() };
    for (payment, kind) in payments.iter().filter_map(|it| Some((it, it.provider?))) {
        for change in provider(app, kind)?.returns_of(&order, payment).await? {
            order = record(sale, order, change, kind).await?;
        }
    }
    Ok(())
}

/// Finds the payment of a buyer who is quicker than its notification. If it cannot, a job will.
pub async fn on_return(app: &App, sale: &SaleRuntime, order: Order) -> Order {
    let Some(last) = order.bill().sessions.len().checked_sub(1) else { return order };
    let asked =
        tokio::time::timeout(PATIENCE_ON_RETURN, session(app, sale, order.clone(), last)).await;
    asked.ok().and_then(Result::ok).unwrap_or(order)
}
