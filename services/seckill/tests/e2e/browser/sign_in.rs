//! Signing in through a real OpenID Connect provider and with a code, the picture, and the look-alikes.

use serde_json::json;

use super::RESERVED;
use crate::{
    harness::{App, Browser, Process, Setup, free_port, python},
    sign_in::mailed_code,
};

/// What glewlwyd's own pages log.
const NOT_OURS: [&str; 2] = ["translations.json", "profile_list"];

async fn sign_in_at_glewlwyd(browser: &Browser, user: &str) {
    browser.press("Continue with Club").await;
    let click = async |selector: &str| {
        let button = format!("document.querySelector('{selector}')");
        browser.until(&button).await;
        browser.eval(&format!("{button}.click()")).await;
    };
    for (field, text) in [("#username", user), ("#password", "correct horse")] {
        browser.until(&format!("document.querySelector('{field}')")).await;
        browser.eval(&format!("document.querySelector('{field}').focus()")).await;
        browser.devtools("Input.insertText", json!({ "text": text })).await;
    }
    for selector in ["#loginbut", "#grant-email", "#grant-profile", "button.btn-primary"] {
        click(selector).await;
    }
    browser.until("!document.querySelector('#grant-email')").await;
    click("button.btn-success").await;
}

#[tokio::test]
async fn a_buyer_and_an_operator_sign_in_through_glewlwyd() {
    let program = std::env::var("SECKILL_TEST_GLEWLWYD")
        .expect("scripts/test sets it where it finds glewlwyd");
    let (port, folder) = (free_port(), tempfile::tempdir().unwrap());
    let roles = json!({ "claim": "roles", "roles": { "shop-admin": "admin" } });
    let providers = json!([{
        "id": "club", "name": "Club", "issuer": format!("http://127.0.0.1:{port}/api/oidc"),
        "client_id": "seckill", "client_secret": "the-client-secret", "operators": roles,
    }]);
    let app = Setup::standalone()
        .with_public_url()
        .env("SECKILL_OIDC_PROVIDERS", &providers.to_string())
        .start()
        .await;
    let mut command = python("scripts/stand-ins/programs/run_glewlwyd.py");
    command
        .args([&program, &port.to_string()])
        .arg(folder.path())
        .arg(format!("{}/sign-in/club/callback", app.admin.url));
    let glewlwyd = Process::spawn(command);
    glewlwyd.prints("issuer http").await;

    let sale = app.sale(json!({ "eligibility": { "verified_email": true } })).await;
    let browser = Browser::at(&app.admin.url).await;
    browser.open(&sale.path).await;
    browser.press("Sign in to buy").await;
    browser.looks_right("sign-in-providers", "Continue with Club").await;
    sign_in_at_glewlwyd(&browser, "ann").await;
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    browser.press_all(&["My orders", "My account"]).await;
    browser.looks_right("my-account", "127.0.0.1 · club").await;
    browser.open("/admin").await;
    browser.press_all(&["Continue with Club", "Continue"]).await;
    browser.looks_right("console-no-role", "gives you no role").await;
    browser.has_no_errors_but(&NOT_OURS).await;

    let browser = Browser::at(&app.admin.url).await;
    browser.open(&format!("/admin{}", sale.order_path(&app.orders(&sale).await[0]))).await;
    sign_in_at_glewlwyd(&browser, "olga").await;
    browser.shows("olga@example.com (club").await;
    browser.looks_right("console-sign-ins", "127.0.0.1 Chromium club").await;
    browser.has_no_errors_but(&NOT_OURS).await;
}

async fn sign_in_with_code(browser: &Browser, app: &App, email: &str) {
    browser.fill("Email", email).await;
    browser.press_all(&["Sign in without a password", "E-mail me a code"]).await;
    browser.shows("Look in your inbox.").await;
    browser.fill("Code", &mailed_code(app, "Your code").await).await;
}

#[tokio::test]
async fn a_buyer_with_a_code_gets_past_the_picture_is_found_as_a_look_alike_and_leaves() {
    let app = Setup::standalone().start().await;
    let console = Browser::as_admin(&app).await;
    console.begin_sale("Keyboard").await;
    console.fill_all(&[("Price", "20"), ("Stock", "5")]).await;
    console.press("Challenge: a check before the pass").await;
    console.choose("Kind of check", "image").await;
    console.until("sale.elements.work.value === '20000'").await;
    console.fill("Work, in keys to derive", "20").await;
    console.choose("Visibility", "draft").await;
    let sale = console.save_sale(&app).await;
    assert_eq!(
        json!([sale.json["challenge"], sale.json["eligibility"]["one_per_mailbox"]]),
        json!([{ "kind": "image", "work": 20 }, true])
    );
    console.press_all(&["Publish", "Publish it"]).await;
    console.looks_right("console-published", "Shop page").await;

    let browser = Browser::at(&app.admin.url).await;
    for (email, outcome) in [
        ("ann@example.com", RESERVED),
        ("ann+1@example.com", "another account with your mailbox"),
        ("bo@example.com", RESERVED),
    ] {
        let is_first = email == "ann@example.com";
        if !is_first {
            browser.open("/account").await;
            browser.press("Sign out everywhere").await;
            browser.until("location.pathname === '/'").await;
        }
        browser.open(&sale.path).await;
        browser.press("Sign in to buy").await;
        sign_in_with_code(&browser, &app, email).await;
        if is_first {
            browser.looks_right("sign-in-code", "Get a new code").await;
        }
        browser.eval("document.getElementById('code-button').click()").await;
        browser.press("Buy now").await;
        if is_first {
            browser.press("Cancel").await;
            browser.shows("To take part, type").await;
            browser.press("Buy now").await;
            browser.fill("Six letters and digits", "000000").await;
            browser.press("Continue").await;
            browser.looks_right("captcha", "That was not right.").await;
        }
        browser.press("I cannot see the picture").await;
        browser.shows(outcome).await;
    }

    console.press("Look-alikes").await;
    console.looks_right("console-look-alikes", "2 buyers from one IP address").await;
    console.press_all(&["Cancel and block", "Block them in all sales"]).await;
    console.eval("[...document.querySelectorAll('dialog label')].find((it) => it.innerText.includes('ann@')).click()").await;
    console.looks_right("console-expel", "Untick whoever").await;
    console.press("Block them").await;
    console.shows("Blocked: 1. Cancelled: 1.").await;
    console.press_all(&["Shop", "Blocked in all sales"]).await;
    console.looks_right("console-shop-blocks", "bo@example.com").await;
    console.has_no_errors_but(&[]).await;

    browser.open("/account").await;
    browser.press_all(&["Delete my account", "Delete for good"]).await;
    browser.until("location.pathname === '/'").await;
    assert_eq!(
        crate::harness::each(&json!(app.orders(&sale).await), "status"),
        ["unpaid", "cancelled"]
    );
    assert_eq!(app.orders(&sale).await[1]["email"], json!(null));
    browser.has_no_errors_but(&["status of 403"]).await;
    app.gateway(0).post("/sign-in-codes", &json!({ "email": "cy@example.com" })).await.expect(202);
    browser.look_at_mail(&app, "mail-code", "Your code", "within 10 minutes").await;
}
