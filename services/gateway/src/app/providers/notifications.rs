//! What providers tell us unasked. It may come twice, late or never, and may not be about us.

use axum::http::HeaderMap;
use seckill_domain::{Actor, Order, ProviderKind, Refusal};
use seckill_payments::{About, Notice};
use seckill_platform::clock;

use super::follow::record;
use crate::{
    app::{
        error::{Error, Result},
        find_sale, orders,
        state::App,
    },
    backends::order_client::OrderFilter,
};

/// A search also finds orders whose buyer is called like the payment.
const MAX_CANDIDATES: usize = 100;

/// Gives the acknowledgement. After an error, the provider sends the notification again.
pub async fn receive(
    app: &App,
    kind: ProviderKind,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<&'static str> {
    let provider =
        app.payments.provider(kind).ok_or(Error::Unauthenticated("this provider is not set up"))?;
    provider.verify(headers, body, clock::now_ms()).map_err(Error::Unauthenticated)?;
    for notice in provider.read(body).await? {
        take(app, kind, notice).await?;
    }
    Ok(provider.acknowledgement())
}

pub async fn take(app: &App, kind: ProviderKind, notice: Notice) -> Result<()> {
    match apply(app, kind, notice).await {
        // It is another shop's, or has overtaken its payment. A job then finds it in the provider's list.
        Err(Error::Refused(Refusal::NotFound(_))) => Ok(()),
        Err(Error::Refused(refusal)) => {
            tracing::warn!(provider = kind.name(), %refusal, "a notification cannot be applied");
            Ok(())
        }
        other => other.map(drop),
    }
}

async fn apply(app: &App, kind: ProviderKind, Notice { about, change }: Notice) -> Result<Order> {
    let order = match about {
        // Payments come in a rush, and are batched.
        About::Order(sale_id, order_id) if change.payment().is_some() => {
            let sale = find_sale::any(app, sale_id).await?;
            return Ok(sale
                .changes
                .apply(order_id, change, Actor::Service(kind.name().into()))
                .await?);
        }
        About::Order(sale_id, order_id) => orders::with_payments(app, sale_id, order_id).await?,
        About::Payment(id) => {
            let filter = OrderFilter {
                words: None,
                sale_id: None,
                search: Some(id.clone()),
                status: None,
                only_refund_due: false,
            };
            let mut found = app
                .order_client
                .find_orders(filter, false, None, MAX_CANDIDATES)
                .await?
                .into_iter();
            found.find(|order| order.payment(&id).is_some()).ok_or(Refusal::not_found("payment"))?
        }
    };
    let sale = find_sale::any(app, order.sale_id).await?;
    record(&sale, order, change, kind).await
}
