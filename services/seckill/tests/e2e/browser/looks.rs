use seckill_platform::{api_client::ApiClient, links::OrderKeys};
use serde_json::json;

use super::PICTURE;
use crate::harness::{ADMIN_TOKEN, Browser, Proxy, SECRET, Setup, time_in, until};

async fn inspect(browser: &Browser, name: &str, path: &str, text: &str) {
    browser.open(path).await;
    browser.looks_right(name, text).await;
    if ["list", "countdown", "winner", "console-overview", "console-live", "console-new"]
        .contains(&name)
    {
        browser.is_readable_by_night(name).await;
    }
}

#[tokio::test]
async fn every_page_fits_a_phone_passes_axe_and_the_storefront_speaks_chinese() {
    let setup = Setup::standalone()
        .env("SECKILL_SANDBOX_CHECKOUT", "on")
        .env("SECKILL_TERMS_URL", "/terms");
    let app = setup.env("SECKILL_SHOP_NAME", "North Supply").start().await;
    let api = ApiClient::new(&app.admin.url, ADMIN_TOKEN).unwrap();
    let item = async |name: &str, file: &str, description: &str| {
        let image_url = api
            .upload_picture(std::fs::read(PICTURE.replace("keyboard", file)).unwrap())
            .await
            .unwrap();
        let item = json!({ "name": name, "description": description, "image_url": image_url });
        api.post("/admin/items", &item).await.unwrap()["id"].take()
    };
    let shoe = item(
        "Trail running shoe",
        "shoe-ember",
        "A small run in three sizes, with a sole for wet rock.",
    )
    .await;
    let sizes = ["EU 40", "EU 42", "EU 44"]
        .map(|name| json!({ "name": name, "price": 8900, "list_price": 14000, "stock": 25 }));
    let soon = app.sale(json!({ "item_id": shoe, "variants": sizes, "max_quantity": 2, "starts_at": time_in(754) })).await;
    let keyboard = item("Mechanical keyboard", "keyboard", "Aluminium case, brown switches.").await;
    let gone = app
        .sale(json!({ "item_id": keyboard, "list_price": 12900, "stock": 20, "send_mail": false, "starts_at": time_in(0) })).await;
    // Browsers take this currency to have no decimals; ISO 4217 gives it two.
    let open = app.sale(json!({ "currency": "IDR", "price": 1_500_050 })).await;
    let order = app.buyer(1).win(&gone).await;
    app.crowd(&gone, 2..21).await;
    let link = OrderKeys::new(&SECRET.parse().unwrap())
        .order_path(gone.id.parse().unwrap(), order["id"].as_str().unwrap().parse().unwrap());

    let browser = Browser::at(&app.admin.url).await;
    for (name, path, text) in [
        ("sign-in", "/sign-in", "Password"),
        ("register", "/register", "Password"),
        ("forgot", "/forgot-password", "Send me"),
        ("reset", "/reset-password?token=x", "New password"),
        ("missing", "/sales/1", "not valid"),
        ("sandbox", &format!("/sandbox{link}"), "Pretend"),
        ("open", &open.path, "IDR 15,000.50"),
        ("loser", &gone.path, "Sign in to buy"),
        ("console-sign-in", "/admin/sign-in", "Operator token"),
    ] {
        inspect(&browser, name, path, text).await;
    }
    browser.fill("Operator token", ADMIN_TOKEN).await;
    browser.press("Sign in").await;
    browser.shows("New sale").await;
    browser.arrive(&app, 1, &soon).await;
    for (name, path, text) in [
        ("list", "/", "Starts in"),
        ("countdown", &soon.path, "Not open yet"),
        ("winner", &gone.path, "Pay now"),
        ("orders", "/orders", "Pay now"),
        ("console-overview", "/admin", "Sold out"),
        ("console-sales", "/admin/sales", "Sold out"),
        ("console-health", "/admin/health", "Notification service"),
        ("console-new", "/admin/sales/new", "It starts at"),
        ("console-edit", &format!("{}/edit", soon.admin_path), "It starts at"),
        ("console-items", "/admin/items", "Put on sale"),
        ("console-item", "/admin/items/new", "Save"),
        ("console-orders", &format!("{}/orders", gone.admin_path), "Awaiting payment buyer-"),
        ("console-order", &format!("/admin{}", gone.order_path(&order)), "There is none"),
        ("console-refunds", "/admin/refunds", "No refund"),
        ("console-deliveries", "/admin/deliveries", "There is none"),
        ("console-log", "/admin/log", "sale create"),
        ("console-operators", "/admin/operators", "Its token is"),
    ] {
        inspect(&browser, name, path, text).await;
    }

    app.mailbox.answer_recipients_with(Some(451)).await;
    app.buyer(99).win(&open).await;
    until("the mail is put off", async || {
        app.count_deliveries(|each| each.last_error.is_some()).await > 0
    })
    .await;
    inspect(&browser, "console-waiting", "/admin/deliveries?state=pending", "Try all now").await;

    // Only now, because the page counts the refusals of the last two minutes, or of the opening.
    app.edit(&gone, json!({ "starts_at": time_in(-1) })).await.expect(200);
    app.spread(&gone).await;
    app.crowd(&gone, 21..60).await;
    inspect(&browser, "console-live", &gone.admin_path, "sold out 39").await;

    browser.live_in("zh-CN", "Asia/Shanghai").await;
    for text in ["尚未开始", "US$89.00", "GMT+8"] {
        inspect(&browser, "chinese", &soon.path, text).await;
    }
    browser.choose("语言", "en").await;
    browser.shows("Not open yet").await;
    browser.has_no_errors_but(&["/sales/1 - "]).await;
}

#[tokio::test]
async fn the_pages_work_with_their_assets_on_another_host() {
    let port = crate::harness::free_port();
    let cdn = Proxy::to(&format!("http://127.0.0.1:{port}")).await;
    let app = Setup::standalone()
        .env("SECKILL_ASSET_URL", &cdn.url)
        .env("SECKILL_ACCENT_COLOR", "#ffd400");
    let app = app.env("SECKILL_HTTP_ADDR", &format!("127.0.0.1:{port}")).start().await;
    let site = crate::harness::Client::new(port);
    let request = json!({ "item": { "name": "Hat" }, "currency": "USD", "price": 1, "stock": 1, "starts_at": time_in(-1), "ends_at": time_in(900) });
    let sale = crate::harness::Sale::from_json(
        site.with_token(ADMIN_TOKEN).post("/admin/sales", &request).await.expect(201),
    );
    let browser = Browser::at(&site.url).await;
    browser.arrive(&app, 1, &sale).await;
    browser.shows("Buy now").await;
    let colours =
        browser.eval("[getComputedStyle(buy).backgroundColor, getComputedStyle(buy).color]").await;
    assert_eq!(colours, json!(["rgb(255, 212, 0)", "rgb(0, 0, 0)"]));
    let assets = browser.eval("performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => name.includes('/assets/'))").await;
    assert!(
        assets.as_array().unwrap().iter().all(|url| url.as_str().unwrap().starts_with(&cdn.url)),
        "{assets}"
    );
    browser.has_no_errors_but(&[]).await;
}
