//! Local accounts: registering, verifying the address, and resetting the password.

use seckill_api::{AccountView, Registration};
use seckill_domain::{BuyerKind, Event, Refusal};

use super::{
    error::Result,
    identity::SignedIn,
    limits::{Attempt, Origin},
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
