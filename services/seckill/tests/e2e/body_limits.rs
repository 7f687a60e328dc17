//! A page's form has the same limits on its body as the API. The gateway's unit tests try every route.

use reqwest::Method;

use crate::harness::{Client, Setup};

#[tokio::test]
async fn the_form_that_resets_a_password_refuses_a_body_that_is_too_large() {
    let app = Setup::standalone().start().await;
    let post = async |bytes: usize| {
        let request = app.gateway(0).request(Method::POST, "//reset-password?token=unknown");
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        let form = format!("password=long+enough&padding={}", "x".repeat(bytes));
        Client::send(request.body(form[..bytes].to_owned())).await
    };
    assert!(post(256 * 1024).await.text.contains("This link is not valid"));
    post(256 * 1024 + 1).await.expect_problem(413, "too_large");
}
