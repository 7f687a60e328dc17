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
    let title = reader.say("Confirm your e-mail", "验证邮箱");
    let mut page =
        reader.page(title, reader.say("One press, and it is done.", "点击按钮即可完成验证。"));
    page.button = Some(title);
    page
}

pub async fn verify(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    Params(Token { token }): Params<Token>,
) -> Page {
    let lead = reader.say("Your e-mail is confirmed.", "您的邮箱已验证。");
    match account::verify_email(&app, token).await {
        Ok(_) => reader.page(reader.say("Thank you", "验证成功"), lead).leading_home(),
        Err(error) => reader.failure(error),
    }
}

pub async fn offer_reset(reader: Reader) -> Page {
    let lead = reader.say("You will be signed out everywhere.", "重置后，所有设备都将退出登录。");
    let mut page = reader.page(reader.say("Reset your password", "重置密码"), lead);
    page.password_prompt =
        Some(reader.say("New password, of 8 characters or more", "新密码（至少 8 个字符）"));
    page.button = Some(reader.say("Save", "保存"));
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
            let lead = reader.say("Sign in with your new password.", "请使用新密码登录。");
            let mut page = reader.page(reader.say("Done", "重置成功"), lead);
            page.link = Some((reader.say("Sign in", "登录"), "/sign-in".into()));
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
