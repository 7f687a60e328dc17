//! Opening a link changes nothing, since mail scanners open them too.

use axum::{Extension, extract::State};
use seckill_api::Token;
use seckill_domain::Refusal;
use serde::Deserialize;

use super::{
    message::{Page, Reader},
    state::PageState,
};
use crate::{
    app::{Error, account, limits::Origin},
    http::{
        extract::{Form, Params},
        problem::Problem,
    },
};

#[derive(Deserialize)]
pub struct NewPassword {
    password: String,
}

pub async fn offer_verification(reader: Reader) -> Page {
    let title = reader.say("confirm-your-email");
    let mut page = reader.page(title, reader.say("one-press-done"));
    page.button = Some(title);
    page
}

pub async fn verify(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    Params(Token { token }): Params<Token>,
) -> Page {
    let lead = reader.say("your-email-is-confirmed");
    match account::verify_email(&app, token).await {
        Ok(_) => reader.page(reader.say("thank-you"), lead).leading_home(),
        Err(error) => reader.failure(error),
    }
}

pub async fn offer_reset(reader: Reader) -> Page {
    let lead = reader.say("will-signed-out-everywhere");
    let mut page = reader.page(reader.say("reset-your-password"), lead);
    page.password_prompt = Some(reader.say("new-password-8-characters-or"));
    page.button = Some(reader.say("save"));
    page
}

pub async fn reset(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    Extension(origin): Extension<Origin>,
    Params(Token { token }): Params<Token>,
    Form(NewPassword { password }): Form<NewPassword>,
) -> Page {
    match account::reset_password(&app, origin, &token, &password).await {
        Ok(()) => {
            let lead = reader.say("sign-in-with-new-password");
            let mut page = reader.page(reader.say("done"), lead);
            page.link = Some((reader.say("sign-in"), "/sign-in".into()));
            page
        }
        Err(Error::Refused(Refusal::Invalid(detail))) if detail.starts_with("password:") => {
            let mut page = offer_reset(reader).await;
            page.status = Problem::invalid(detail).status();
            page
        }
        Err(error) => reader.failure(error),
    }
}
