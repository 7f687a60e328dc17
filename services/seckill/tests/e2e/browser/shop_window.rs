//! What a buyer sees before buying: the front page, the shop's colours and mails, and a frame elsewhere.

use axum::{Router, response::Html};
use seckill_platform::api_client::ApiClient;
use serde_json::{Value, json};

use super::{PICTURE, RESERVED, checkout::seller};
use crate::harness::{ADMIN_TOKEN, Browser, Setup, time_in};

/// What Safari 15.0 lacks, of all that the pages might use. Chromedriver itself needs `Object.hasOwn`.
const AS_OLD_SAFARI: &str = "for (const [owner, names] of [[AbortSignal, 'timeout'],  [window, 'structuredClone reportError'],
    [Array.prototype, 'at findLast toSorted'], [HTMLFormElement.prototype, 'requestSubmit'], [HTMLDialogElement.prototype, 'showModal close']])
    for (const name of names.split(' ')) delete owner[name]";

#[tokio::test]
async fn the_front_page_has_the_current_round_first_among_300_products() {
    let app = Setup::standalone().start().await;
    let campaign =
        app.admin.post("/admin/campaigns", &json!({ "name": "11.11" })).await.expect(201);
    let starts: Vec<_> = (-1..15).map(|round| time_in(round * 3600 - 60)).collect();
    let product = |number: usize| {
        let round = number / 20;
        json!({
            "item": { "name": format!("Round {round}, item {number}") }, "campaign_id": campaign["id"], "currency": "CNY",
            "price": 900, "stock": 5, "starts_at": starts[round], "ends_at": starts[round + 1],
        })
    };
    let import = json!({ "sales": (0..300).map(product).collect::<Vec<_>>() });
    app.admin.post("/admin/sales/import", &import).await.expect(200);

    let browser = Browser::at(&app.admin.url).await;
    browser.open("/").await;
    browser.looks_right("front-page", "On sale now 11.11").await;
    let rounds = "[...document.querySelectorAll('.offers')].map((list) => `${list.closest('section').id} ${list.querySelector('.title').textContent.split(',')[0]}: ${list.children.length}`)";
    assert_eq!(
        browser.eval(rounds).await,
        json!(["open Round 1: 20", "upcoming Round 2: 20", "upcoming Round 3: 8"])
    );
    browser.press("Show more").await;
    browser.until(&format!("{rounds}.pop() === 'upcoming Round 5: 16'")).await;
    browser.has_no_errors_but(&[]).await;
}

#[tokio::test]
async fn an_old_phone_keeps_its_choice_through_signing_in_and_buys() {
    let app = seller(Setup::standalone()).env("SECKILL_ACCENT_COLOR", "111111").start().await;
    let variants = json!([{ "name": "S", "price": 1000, "stock": 5 }, { "name": "L", "price": 1500, "stock": 5 }]);
    let terms = json!({ "variants": variants, "max_quantity": 3, "waiting_room": {}, "starts_at": time_in(310) });
    let (sale, browser) = (app.sale(terms).await, Browser::at(&app.admin.url).await);
    let account = json!({ "email": "ann@example.com", "password": "correct horse" });
    app.gateway(0).post("/accounts", &account).await.expect(201);
    browser.before_each_page(AS_OLD_SAFARI).await;
    browser.set_width(360, "dark").await;

    browser.open(&sale.path).await;
    browser.shows("S $10.00 5 left L $15.00 5 left").await;
    let style = "(({ backgroundColor }, { position }) => [backgroundColor, position])
        (getComputedStyle(document.getElementById('sign-in-first')), getComputedStyle(buy.parentElement))";
    assert_eq!(browser.eval(style).await, json!(["rgb(112, 112, 112)", "static"]));
    browser.press("L").await;
    browser.fill("Quantity", "2").await;
    browser.press("Sign in to buy").await;
    browser.fill_all(&[("Email", "ann@example.com"), ("Password", "correct horse")]).await;
    browser.press_all(&["Sign in", "Enter the waiting room"]).await;
    browser.looks_right("room-facts", "We will order 2 × L Goods $30.00 Expected wait About").await;
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    browser.shows(RESERVED).await;
    browser.press_all(&["Cancel", "Cancel the order"]).await;
    browser.shows("This order was cancelled.").await;
    browser.until("!document.querySelector('dialog')").await;
    browser.has_no_errors_but(&[]).await;

    // One that is older still cannot run the scripts.
    browser.before_each_page("delete DOMTokenList.prototype.add").await;
    browser.reload().await;
    browser.shows("This page has not started.").await;
}

#[tokio::test]
async fn links_mails_and_a_frame_on_another_site_show_the_shop_and_its_product() {
    let port = crate::harness::free_port();
    let site = format!("http://127.0.0.1:{port}");
    let setup = seller(Setup::standalone())
        .env("SECKILL_PUBLIC_URL", &site)
        .env("SECKILL_LOGO_URL", "/logo.png");
    let app = setup.env("SECKILL_ACCENT_COLOR", "0a7d4f").start().await;
    let api = ApiClient::new(&app.admin.url, ADMIN_TOKEN).unwrap();
    let picture = api.upload_picture(std::fs::read(PICTURE).unwrap()).await.unwrap();
    let item = json!({ "name": "Keyboard", "description": "Brown \"switches\". data-t=", "image_url": picture });
    let item = app.admin.post("/admin/items", &item).await.expect(201);
    let sale = app.sale(json!({ "item_id": item["id"] })).await;

    let page = app.gateway(0).get(&format!("/{}", sale.path)).await;
    let photo = format!("{site}{picture}");
    for part in [
        &format!(r#"og:image" content="{photo}""#),
        r#"og:description" content="Brown &#34;switches&#34;. data-t=">"#,
    ] {
        assert!(page.text.contains(part), "{}", page.text);
    }
    assert!(page.header("content-security-policy").contains("frame-ancestors 'none'"));

    app.buyer(1).win(&sale).await;
    let mail = app.mailbox.titled("You got it").await;
    let has_all = |part: &Value, texts: &[&str]| {
        texts.iter().all(|text| part.as_str().unwrap().contains(text))
    };
    assert!(
        has_all(&mail["HTML"], &[&photo, &format!("{site}/logo.png"), "#0a7d4f", "Kai 4"]),
        "{mail}"
    );
    assert!(
        has_all(&mail["Text"], &["North Supply", "Kai 4, 20457 Hamburg", "DE123456789"]),
        "{mail}"
    );

    let browser = Browser::as_admin(&app).await;
    browser.open(&sale.admin_path).await;
    browser.press("Embed").await;
    browser.looks_right("console-embed", "Put it on your site").await;
    let snippet = browser
        .eval("document.querySelector('dialog textarea').value")
        .await
        .as_str()
        .unwrap()
        .to_owned();
    let own_site = Router::new()
        .route(&picture, axum::routing::get(async || std::fs::read(PICTURE).unwrap()))
        .fallback(async move || {
            Html(format!(
                "<!doctype html><html lang=en><title>Our site</title><h1>Our site</h1>{snippet}"
            ))
        });
    tokio::spawn(
        axum::serve(tokio::net::TcpListener::bind(("127.0.0.1", port)).await.unwrap(), own_site)
            .into_future(),
    );
    browser.devtools("Page.navigate", json!({ "url": site })).await;
    browser.looks_right("embedded", "Our site").await;
    browser.look_at_mail(&app, "mail-branded", "You got it", "Pay for your order").await;
    browser.devtools("Page.navigate", json!({ "url": site })).await;
    browser.shows("Our site").await;
    browser.enter_frame().await;
    browser.shows("Keyboard $19.99 On sale 9 left Buy now").await;
    assert_eq!(browser.eval("go.href").await, format!("{}{}", app.admin.url, sale.path));
}

#[tokio::test]
async fn the_form_copies_a_price_and_moves_the_end_with_the_start() {
    let app = Setup::standalone().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("Cap").await;
    browser.fill_all(&[("Variant", "S"), ("Price", "12.50"), ("Stock", "1")]).await;
    browser.press("Add a variant").await;
    browser.fill_all(&[("Variant", "L"), ("Stock", "1")]).await;
    for (label, time) in [
        ("Starts", "2040-01-01T10:00"),
        ("Ends", "2040-01-01T12:30"),
        ("Starts", "2040-03-01T23:00"),
    ] {
        browser.choose(label, time).await;
    }
    let sale = browser.save_sale(&app).await.json;
    assert_eq!(
        json!([sale["variants"][1]["price"], sale["ends_at"]]),
        json!([1250, "2040-03-02T01:30:00Z"])
    );
}
