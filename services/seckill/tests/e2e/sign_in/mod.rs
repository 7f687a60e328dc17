//! Signing in without a password, the shapes of real providers' tokens, and leaving.

mod codes;
mod history;
mod oidc;
mod token_shapes;

use serde_json::{Value, json};

use crate::harness::{App, Reply};

/// From the one mail with a code, which it takes out of the mailbox.
pub async fn mailed_code(app: &App, subject: &str) -> String {
    let mail = app.mailbox.titled(subject).await;
    let words = mail["Text"].as_str().unwrap().split_whitespace();
    let code = words
        .into_iter()
        .find(|word| word.len() == 8 && word.parse::<u32>().is_ok())
        .unwrap()
        .to_owned();
    app.mailbox.empty().await;
    code
}

async fn ask_for_code(app: &App, email: &str) -> String {
    app.gateway(0).post("/sign-in-codes", &json!({ "email": email })).await.expect(202);
    mailed_code(app, "Your code to sign in").await
}

async fn use_code(app: &App, email: &str, code: &str) -> Reply {
    app.gateway(1)
        .post_once("/sign-in-codes/confirm", &json!({ "email": email, "code": code }))
        .await
}

fn with(mut claims: Value, more: Value) -> Value {
    claims.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    claims
}
