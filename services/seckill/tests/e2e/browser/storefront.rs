use serde_json::json;

use super::RESERVED;
use crate::harness::{Browser, Exchange, Proxy, Setup, time_in, until};

const PURCHASES_SENT: &str = "performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('/orders')).length";

#[tokio::test]
async fn the_loser_is_told_why_and_can_buy_a_unit_that_comes_back() {
    let app = Setup::standalone().start().await;
    let (sale, browser) =
        (app.sale(json!({ "stock": 1 })).await, Browser::at(&app.admin.url).await);
    // The page does not hear that the unit is gone before its buyer presses.
    browser
        .before_each_page(
            "Object.defineProperty(document, 'hidden', { get: () => !window.isWatched })",
        )
        .await;
    browser.arrive(&app, 1, &sale).await;
    assert_eq!(browser.eval("location.hash + document.cookie").await, "");
    browser.shows("1 of 1 left").await;
    let won = app.buyer(2).win(&sale).await;
    browser.press("Buy now").await;
    browser.shows("Sorry, it has sold out.").await;
    browser.eval("window.isWatched = true").await;
    browser.shows("If one lapses").await;
    browser.until("buy.textContent === 'Sold out' && buy.ariaDisabled === 'true'").await;

    app.buyer(2).cancel(&sale, &won).await.expect(200);
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    browser.press("My orders").await;
    browser
        .until("/^1[45]:\\d\\d$/.test(document.querySelector('.order [role=timer]').textContent)")
        .await;
    browser.press("Pay now").await;
    browser.shows("Ask the seller how to pay").await;
    browser.press("Cancel").await;
    browser.press("Cancel the order").await;
    browser.shows("This order was cancelled.").await;
    assert_eq!(app.books(&sale).await, [1, 0, 0]);
    browser.has_no_errors_but(&["409"]).await;
}

#[tokio::test]
async fn a_double_click_buys_once_and_a_reload_finds_the_order() {
    let app = Setup::standalone().start().await;
    let (sale, browser) = (app.sale(json!({})).await, Browser::at(&app.admin.url).await);
    browser.arrive(&app, 1, &sale).await;
    browser.shows("Buy now").await;
    let button = browser.eval("document.getElementById('buy')").await;
    let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
    // Both clicks land before any answer can.
    app.service("gateway").process.signal("STOP");
    browser.act("pointer", json!([{ "type": "pointerMove", "origin": button, "x": 0, "y": 0 }, down, up, down, up])).await;
    assert_eq!(
        browser.eval("[buy.textContent, buy.ariaDisabled]").await,
        json!(["Getting it for you…", "true"])
    );
    app.service("gateway").process.signal("CONT");
    browser.shows(RESERVED).await;
    assert_eq!(browser.eval(PURCHASES_SENT).await, 1);

    browser.reload().await;
    browser.shows(app.orders(&sale).await[0]["id"].as_str().unwrap()).await;
    assert_eq!(browser.eval(PURCHASES_SENT).await, 0);
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
    browser.has_no_errors_but(&[]).await;
}

#[tokio::test]
async fn the_countdown_follows_the_server_whatever_the_devices_clock_says() {
    let app = Setup::standalone().start().await;
    let browser = Browser::at(&app.admin.url).await;
    let wrong_clock = "Date = class extends Date {
        constructor(...given) { super(...(given.length ? given : [Date.now()])); }
        static now() { return super.now() + Number(location.search.slice(1)) * 3600e3; }
    }";
    browser.before_each_page(wrong_clock).await;
    browser.arrive(&app, 1, &app.sale(json!({})).await).await;
    for hours in [1, -1] {
        let sale = app.sale(json!({ "starts_at": time_in(1800) })).await;
        browser.open(&format!("{}?{hours}", sale.path)).await;
        browser
            .until("/^00 hours (2[89]|30) minutes/.test(digits.innerText.replace(/\\s+/g, ' '))")
            .await;
        browser.shows("Not open yet").await;

        // From here on the page hears nothing, so only its own clock can bring the button alive.
        let starts_at = time_in(4);
        app.edit(&sale, json!({ "starts_at": starts_at })).await.expect(200);
        browser.devtools("Network.clearBrowserCache", json!({})).await;
        browser.reload().await;
        browser.eval("void Object.defineProperty(document, 'hidden', { value: true })").await;
        browser.shows("Buy now").await;
        let early_by =
            starts_at.parse::<chrono::DateTime<chrono::Utc>>().unwrap() - chrono::Utc::now();
        assert!(early_by.num_seconds() < 1, "{early_by}");
        browser.eval("buy.focus()").await;
        browser.act("key", json!([{ "type": "keyDown", "value": "\u{e007}" }, { "type": "keyUp", "value": "\u{e007}" }])).await;
        browser.shows(RESERVED).await;
        assert_eq!(browser.eval("document.activeElement.id").await, "order");
    }
    browser.has_no_errors_but(&["409"]).await;
}

#[tokio::test]
async fn a_purchase_rides_out_refusals_lost_answers_and_a_gateway_restart() {
    let mut app = Setup::servers().start().await;
    let network = Proxy::to(&app.admin.url).await;
    let browser = Browser::at(network.url.trim_end_matches('/')).await;
    let sale = app.sale(json!({})).await;
    browser.arrive(&app, 1, &sale).await;
    let busy_twice = "const [statuses, real] = [[429, 503], fetch];
        window.fetch = async (url, options) => url.endsWith('/orders') && statuses.length
            ? new Response('', { status: statuses.shift(), headers: { 'retry-after': '1' } }) : real(url, options)";
    browser.eval(&format!("(() => {{ {busy_twice} }})()")).await;
    browser.press("Buy now").await;
    browser.shows("We keep trying for you").await;
    browser.shows(RESERVED).await;

    for reloads in [false, true] {
        let sale = app.sale(json!({})).await;
        browser.open(&sale.path).await;
        network.drop_replies(Exchange { requests: &[], reply: "location: /api/v1/sales/" });
        browser.press("Buy now").await;
        until("the order is there", async || app.orders(&sale).await.len() == 1).await;
        app.process("gateway").kill();
        browser.shows("We keep trying for you").await;
        app.process("gateway").start_again();
        app.ready().await;
        if reloads {
            browser.reload().await;
        } else {
            network.mend();
        }
        browser.shows(app.orders(&sale).await[0]["id"].as_str().unwrap()).await;
        assert_eq!(app.books(&sale).await, [9, 1, 0]);
    }
    browser.has_no_errors_but(&["net::ERR_", "503"]).await;
}

#[tokio::test]
async fn a_forgotten_password_is_reset_and_a_sign_in_never_leads_off_the_site() {
    let app = Setup::standalone().env("SECKILL_PUBLIC_URL", "https://sale.example").start().await;
    let browser = Browser::at(&app.admin.url).await;
    let account = json!({ "email": "ann@example.com", "password": "forgotten one" });
    app.gateway(0).post("/accounts", &account).await.expect(201);
    browser.open("/orders").await;
    browser.fill("Email", "ann@example.com").await;
    browser.fill("Password", "correct horse").await;
    browser.press("Sign in").await;
    browser.shows("The e-mail or the password is wrong.").await;
    browser.press("Forgot your password?").await;
    browser.shows("Send me a link").await;
    browser.fill("Email", "ann@example.com").await;
    browser.press("Send me a link").await;
    let mail = app.mailbox.titled("Reset your password").await;
    browser
        .open(mail["Text"].as_str().unwrap().split("https://sale.example").nth(1).unwrap().trim())
        .await;
    browser.fill("New password, of 8 characters or more", "correct horse").await;
    browser.press("Save").await;
    browser.shows("Sign in with your new password.").await;

    browser.open("/sign-in?next=/orders").await;
    browser.fill("Email", "ann@example.com").await;
    browser.fill("Password", "correct horse").await;
    browser.press("Sign in").await;
    browser.shows("You have no orders yet.").await;
    // The same gateway under another name, so that a redirect that got through would stay on this machine.
    let elsewhere = app.admin.url.replace("http://127.0.0.1", "localhost");
    for start in ["//", "/%5C", "http://", "/.//", "javascript:alert(1)//"] {
        browser.open(&format!("/sign-in?next={start}{elsewhere}")).await;
        browser.until("location.pathname !== '/sign-in'").await;
        assert_eq!(browser.eval("location.origin").await, browser.site, "{start}");
    }
    browser.press("Sign out").await;
    browser.shows("Sign in").await;
    browser.has_no_errors_but(&["401", "404"]).await;
}

#[tokio::test]
async fn a_buyer_signs_in_at_the_shop_in_time_and_no_link_swaps_them_unasked() {
    let app =
        Setup::standalone().env("SECKILL_SIGN_IN_URL", "https://shop.example/in?a=1").start().await;
    let browser = Browser::at(&app.admin.url).await;
    let return_to =
        "new URL(document.getElementById('sign-in').href).searchParams.get('return_to')";
    browser.open("/?%6eext=@elsewhere.example").await;
    browser.until(&format!("{return_to}?.startsWith(location.origin + '/sign-in?')")).await;

    let sale = app.sale(json!({ "starts_at": time_in(110) })).await;
    let claims = json!({ "sub": "buyer-1", "exp": chrono::Utc::now().timestamp() + 100 });
    browser
        .open(&format!(
            "{}#token={}",
            sale.path,
            crate::harness::jwt(crate::harness::JWT_SECRET, &claims)
        ))
        .await;
    browser.shows("Sign out").await;
    browser.shows("Sign in to buy").await;
    assert_eq!(browser.eval(return_to).await, format!("{}{}", browser.site, sale.path));
    browser.arrive(&app, 1, &sale).await;
    browser.shows("Not open yet").await;

    browser.open(&format!("/orders#token={}", app.buyer(2).token.unwrap())).await;
    browser.shows("Signed in as buyer-1@").await;
    browser.press("Switch").await;
    browser.shows("Signed in as buyer-2@").await;
    browser.has_no_errors_but(&["409"]).await;
}
