//! Local accounts: registering, verifying the address, resetting the password, and leaving.

use seckill_api::{AccountView, Registration, SignIns, Whom};
use seckill_domain::{BuyerKind, Event, Order, OrderStatus, Refusal, limits::MAX_PAGE};
use seckill_platform::clock;

use super::{
    admin::buyers,
    error::Result,
    identity::SignedIn,
    limits::{Attempt, Origin},
    orders,
    state::App,
};
use crate::backends::order_client::Account;

fn view(Account { id, email, name, verified, .. }: Account) -> AccountView {
    AccountView { id, email, name, verified }
}

pub async fn register(
    app: &App,
    origin: Origin,
    registration: Registration,
) -> Result<AccountView> {
    if !app.registration_is_open {
        let detail = "this shop's buyers sign in at the shop";
        return Err(Refusal::forbidden("registration_closed", detail).into());
    }
    app.limits.check_attempt(origin, Attempt::Registration).await?;
    let Registration { email, password, name, locale } = registration;
    Ok(view(app.order_client.register(email, password, name.unwrap_or_default(), locale).await?))
}

/// A buyer who comes with the shop's JWT has none.
pub async fn of(app: &App, who: SignedIn) -> Result<AccountView> {
    if who.buyer.kind != BuyerKind::Account {
        return Err(Refusal::not_found("account").into());
    }
    Ok(view(app.order_client.account(who.buyer.id).await?))
}

pub async fn ask_for_verification(app: &App, who: SignedIn) -> Result<()> {
    let email = of(app, who).await?.email;
    Ok(app.order_client.request_mail(email, Event::VerifyEmail).await?)
}

pub async fn verify_email(app: &App, token: String) -> Result<AccountView> {
    Ok(view(app.order_client.verify_email(token).await?))
}

pub async fn ask_for_reset(app: &App, origin: Origin, email: String) -> Result<()> {
    app.limits.check_attempt(origin, Attempt::Reset).await?;
    Ok(app.order_client.request_mail(email, Event::ResetPassword).await?)
}

/// The sessions end first: the token is spent with the password, and could not be used to try again.
pub async fn reset_password(app: &App, origin: Origin, token: &str, password: &str) -> Result<()> {
    app.limits.check_attempt(origin, Attempt::Reset).await?;
    let reset = |dry_run| app.order_client.reset_password(token, password, dry_run);
    let account = reset(true).await?;
    app.identity.end_sessions_below(&account.id, account.generation).await?;
    reset(false).await?;
    Ok(())
}

pub async fn sign_ins(app: &App, who: SignedIn) -> Result<SignIns> {
    Ok(SignIns { items: app.order_client.list_sign_ins(&[who.key], None).await? })
}

pub async fn sign_out_everywhere(app: &App, who: SignedIn) -> Result<()> {
    let account = app.order_client.end_sessions(of(app, who).await?.id).await?;
    Ok(app.identity.end_sessions_below(&account.id, account.generation).await?)
}

/// As an operator's erasure, but not while the shop still has to reach the buyer.
pub async fn delete(app: &App, who: SignedIn) -> Result<()> {
    let is_open = |order: &Order| {
        let has_parcel = order.details.as_ref().is_some_and(|details| details.address.is_some());
        order.refund_due > 0
            || matches!(order.status, OrderStatus::Queued | OrderStatus::Unpaid)
            || (order.status == OrderStatus::Paid && has_parcel)
    };
    let orders = orders::list(app, who.key, None, MAX_PAGE).await?;
    let mut has_open = orders.iter().any(is_open);
    // A reseller must not keep their tickets and vanish from the report of look-alikes.
    for order in orders.iter().filter(|order| order.status.is_live() && !order.codes.is_empty()) {
        let Some(sale) = app.sales.get(order.sale_id).await? else { continue };
        let event_ms = sale.snapshot().terms().rules.event.as_ref().map(|event| event.starts_at_ms);
        has_open |= event_ms.is_some_and(|at_ms| clock::now_ms() < at_ms);
    }
    if has_open {
        let detail =
            "an order is still to be paid, sent or paid back, or its event is still to come";
        return Err(Refusal::conflict("open_orders", detail).into());
    }
    let whom = Whom { buyer: Some(of(app, who).await?.id), email: None };
    buyers::erase(app, "system", whom).await.map(drop)
}
