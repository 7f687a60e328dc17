//! The way to the checkout, and its report back.

use seckill_api::{Callback, WayToPay};
use seckill_domain::{
    Actor, BuyerKey, Change, Order, OrderId, OrderStatus, PaymentReport, Refusal,
};

use super::{
    checkout::{self, Checkout},
    error::Result,
    orders,
    state::App,
};
use crate::{
    backends::{Unavailable, order_client::CallError},
    sale::SaleRuntime,
};

/// Put before an order's path.
pub const SANDBOX: &str = "/sandbox";

/// `origin` is the scheme and host that the request came to.
pub fn way_to_pay(app: &App, order: &Order, origin: &str) -> WayToPay {
    let to = |url| WayToPay { payment_url: Some(url), instructions: None };
    match &app.checkout {
        Checkout::Shop { url, key } => to(checkout::signed_url(url, key, order)),
        Checkout::Sandbox => {
            let base = app.public_url.as_deref().unwrap_or(origin);
            to(format!("{base}{SANDBOX}{}", app.order_keys.order_path(order.sale_id.0, order.id.0)))
        }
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
    buyer_key: BuyerKey,
    order_id: OrderId,
    origin: &str,
) -> Result<WayToPay> {
    let order = orders::committed(sale, buyer_key, order_id).await?;
    if order.status != OrderStatus::Unpaid {
        let detail = format!("cannot pay: the order is {}", order.status.name());
        return Err(Refusal::conflict("wrong_status", detail).into());
    }
    Ok(way_to_pay(app, &order, origin))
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
    let payment_id = format!("sandbox-{}", order.id);
    let payment =
        Change::PaymentSucceeded(PaymentReport { payment_id, money: order.total.clone() });
    Ok(sale.changes.apply(order.id, payment, Actor::Service("sandbox".into())).await?)
}
