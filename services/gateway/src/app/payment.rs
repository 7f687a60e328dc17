//! The way to the checkout, and its report back.

use seckill_api::{Callback, WayToPay};
use seckill_domain::{
    Actor, Change, NewSession, Order, OrderId, PaymentReport, ProviderKind, Refusal, SessionState,
    billing, sessions, state_machine,
};
use seckill_platform::clock;

use super::{
    checkout::{self, Checkout},
    error::Result,
    providers,
    state::App,
};
use crate::{
    backends::{Unavailable, order_client::CallError},
    sale::SaleRuntime,
};

/// Put before an order's path.
pub const SANDBOX: &str = "/sandbox";

pub struct PaymentRequest {
    pub method: Option<String>,
    /// The scheme and host that links start with.
    pub origin: String,
    pub is_mobile: bool,
}

/// The ways in which this sale's orders can be paid. There is always one.
pub fn methods(app: &App, sale: &SaleRuntime) -> Vec<&'static str> {
    let snapshot = sale.snapshot();
    let terms = snapshot.terms();
    let providers = app
        .payments
        .providers
        .iter()
        .filter(|it| terms.rehearsal.is_none() && it.takes(&terms.currency));
    let mut methods: Vec<_> = providers.map(|provider| provider.kind().name()).collect();
    match app.checkout {
        Checkout::Shop { .. } => methods.push("shop"),
        Checkout::Sandbox => methods.push("sandbox"),
        Checkout::ByHand { instructions: None } if !methods.is_empty() => {}
        Checkout::ByHand { .. } => methods.push("by_hand"),
    }
    methods
}

fn to(url: String) -> WayToPay {
    WayToPay { payment_url: Some(url), instructions: None }
}

/// Without a provider.
pub fn way_to_pay(app: &App, order: &Order, origin: &str) -> WayToPay {
    match &app.checkout {
        Checkout::Shop { url, key } => to(checkout::signed_url(url, key, order)),
        Checkout::Sandbox => to(format!(
            "{origin}{SANDBOX}{}",
            app.order_keys.order_path(order.sale_id.0, order.id.0)
        )),
        Checkout::ByHand { instructions } => {
            let fallback = || format!("Ask the seller how to pay, quoting order {}.", order.id);
            let instructions = Some(instructions.clone().unwrap_or_else(fallback));
            WayToPay { payment_url: None, instructions }
        }
    }
}

pub async fn start(
    app: &App,
    sale: &SaleRuntime,
    order: Order,
    request: PaymentRequest,
) -> Result<WayToPay> {
    let (PaymentRequest { method, origin, is_mobile }, methods) = (request, methods(app, sale));
    let method = match (method.as_deref(), methods.as_slice()) {
        (None, [only]) => only,
        (Some(name), _) if methods.contains(&name) => name,
        (Some(_), _) => {
            return Err(
                Refusal::invalid(format!("method: must be {}", methods.join(" or "))).into()
            );
        }
        (None, _) => {
            state_machine::would_change(&order, &Change::BeginPayment(None), clock::now_ms())?;
            return Ok(to(origin + &app.order_keys.order_path(order.sale_id.0, order.id.0)));
        }
    };
    let (provider, buyer) = (ProviderKind::from_name(method), Actor::Buyer(order.buyer_key));
    let session =
        provider.map(|provider| NewSession { provider, origin: origin.clone(), is_mobile });
    let order = sale.changes.apply_if_new(order, Change::BeginPayment(session), buyer).await?;
    match provider {
        Some(_) => Box::pin(session_url(app, sale, order)).await.map(to),
        None => Ok(way_to_pay(app, &order, &origin)),
    }
}

/// Of the order's last session. If this fails, a job goes on opening it, and the hold is kept meanwhile.
async fn session_url(app: &App, sale: &SaleRuntime, mut order: Order) -> Result<String> {
    let number = order.bill().sessions.len().saturating_sub(1);
    if order.bill().sessions.last().is_some_and(|last| last.state == SessionState::Opening) {
        order = providers::follow::session(app, sale, order, number).await?;
    }
    let session = order.bill().sessions.get(number).cloned().unwrap_or_default();
    match (session.url.filter(|_| !sessions::must_close(&order, number)), session.error) {
        (Some(url), _) => Ok(url),
        (None, Some(error)) => {
            let detail = format!("{} cannot take this payment: {error}", session.provider.title());
            Err(Refusal::conflict("provider_refused", detail).into())
        }
        (None, None) => Err(Refusal::wrong_status("cannot pay: the order has just changed").into()),
    }
}

/// For a callback whose signature has been checked.
pub async fn record(app: &App, callback: Callback) -> Result<Order> {
    let order_id = OrderId::from(callback.order_id);
    // "Not found" would make a checkout give up on a report that has only overtaken what it is about.
    let unknown = || {
        Unavailable::new(
            "the order or the payment is not recorded",
            format_args!("order {order_id}"),
        )
    };
    let sale = app.sales.get(callback.sale_id.into()).await?.ok_or_else(unknown)?;
    match sale.changes.apply(order_id, callback.into(), Actor::Service("checkout".into())).await {
        Err(CallError::Refused(Refusal::NotFound(_))) => Err(unknown().into()),
        result => Ok(result?),
    }
}

/// One payment id for each order, so that a second press changes nothing.
pub async fn pay_in_sandbox(sale: &SaleRuntime, order: &Order) -> Result<Order> {
    billing::require_details(order)?;
    let payment_id = format!("sandbox-{}", order.id);
    let payment =
        Change::PaymentSucceeded(PaymentReport { payment_id, money: order.total.clone() });
    Ok(sale.changes.apply(order.id, payment, Actor::Service("sandbox".into())).await?)
}
