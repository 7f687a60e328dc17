use serde_json::{Value, json};

use super::RESERVED;
use crate::{
    checkout::terms,
    harness::{App, Browser, Setup, StandIn, time_in, until},
};

pub(super) fn seller(setup: Setup) -> Setup {
    setup
        .env("SECKILL_SHOP_NAME", "North Supply")
        .env("SECKILL_TERMS_URL", "/terms")
        .env("SECKILL_SELLER_ADDRESS", "Kai 4, 20457 Hamburg")
        .env("SECKILL_SELLER_TAX_ID", "DE123456789")
}

impl Browser {
    pub(super) async fn fill_in_address(&self) {
        self.choose("Country", "DE").await;
        for (label, text) in
            [("Full name", "Änn <b>"), ("Street and number", "Weg 1"), ("City", "Dresden")]
        {
            self.fill(label, text).await;
        }
    }

    pub(super) async fn tick_the_terms(&self) {
        self.press(&format!(
            "{} {}",
            self.language.say("i-accept-the-terms"),
            self.language.say("read-them")
        ))
        .await;
    }

    /// The control that has the focus, and what it is said to lack.
    async fn problem(&self, name: &str, text: &str) {
        let said = "document.getElementById(document.activeElement.getAttribute('aria-describedby'))?.textContent";
        self.until(&format!("document.activeElement.name === {name:?} && {said} === {text:?}"))
            .await;
    }

    /// `order` has been paid at the stand-in, and this shows it in the console.
    async fn refund_in_part_and_whole(&self, provider: &StandIn, order: &Value) {
        let amount = order["amount"].as_i64().unwrap();
        self.press("Refund").await;
        self.fill("Amount", "5").await;
        self.fill("Reason, which the buyer is told", "A scratch on the box").await;
        self.looks_right("console-refund", "The provider sends the money back").await;
        self.press("Confirm").await;
        self.looks_right("console-refunded", "Paid back").await;
        assert_eq!(provider.money_of(order).await, [amount, 500]);

        self.press("Refund").await;
        self.shows("The provider sends the money back").await;
        self.press("Confirm").await;
        until("all has gone back", async || provider.money_of(order).await == [amount; 2]).await;
    }

    pub(super) async fn look_at_mail(&self, app: &App, name: &str, subject: &str, text: &str) {
        let html = app.mailbox.html_of(&app.mailbox.titled(subject).await).await;
        // From loopback, because a blank page may not load the mail's pictures from there.
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let page = axum::Router::new().fallback(async move || axum::response::Html(html));
        tokio::spawn(axum::serve(listener, page).into_future());
        self.devtools("Page.navigate", json!({ "url": url })).await;
        self.looks_right(name, text).await;
    }
}

#[tokio::test]
async fn a_winner_gives_an_address_pays_by_card_gets_the_receipt_and_is_refunded() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(seller(Setup::servers())).await;
    let browser = Browser::as_admin(&app).await;
    browser.shows("Test mode.").await;
    browser.begin_sale("Keyboard").await;
    for (label, text) in [("Price", "19.99"), ("Stock", "5"), ("Tax in percent", "19")] {
        browser.fill(label, text).await;
    }
    for step in [
        "Ask for a delivery address",
        "Buyers must accept the terms",
        "Add a shipping rate",
        "Add a question",
    ] {
        browser.press(step).await;
    }
    for (label, text) in
        [("Countries", "de, at"), ("Shipping price", "4.90"), ("Question", "Engraving")]
    {
        browser.fill(label, text).await;
    }
    browser.looks_right("console-checkout", "Name countries by their codes").await;
    let sale = browser.save_sale(&app).await;

    browser.arrive(&app, 1, &sale).await;
    browser.shows("Shipping $4.90 Total $24.89 Includes 19% tax $3.97").await;
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    browser.press("Continue").await;
    browser.problem("address.name", "Please fill this in.").await;
    browser.fill_in_address().await;
    browser.fill("Engraving", "For Bo").await;
    browser.tick_the_terms().await;
    browser.press("Continue").await;
    // Only the server knows which countries have postal codes.
    browser.problem("address.postal_code", "Please fill this in.").await;
    browser.looks_right("details", "Your details").await;
    browser.reload().await;
    browser.fill("Postal code", "01067").await;
    let field = "document.querySelector('form.stack:not(#early-fields)').elements['address.name']";
    assert_eq!(
        browser.eval(&format!("[{field}.value, {field}.autocomplete]")).await,
        json!(["Änn <b>", "shipping name"])
    );
    browser.press("Continue").await;
    browser
        .looks_right(
            "ready-to-pay",
            "Delivery to Änn <b> Weg 1 01067 Dresden Germany Engraving For Bo",
        )
        .await;

    browser.press("Pay now").await;
    browser.shows("Keyboard: 2489 usd").await;
    browser.press("Pay").await;
    browser.looks_right("back-from-paying", "This order is paid.").await;
    browser.press("Receipt").await;
    browser.shows(&format!("Number {}-1", sale.id)).await;
    let receipt = browser.eval("location.pathname + location.search").await;

    let order = app.orders(&sale).await.remove(0);
    browser.open(&format!("/admin{}", sale.order_path(&order))).await;
    browser.shows("Engraving For Bo").await;
    browser.refund_in_part_and_whole(&stripe, &order).await;
    browser.press("Report").await;
    browser.looks_right("console-report", "Refunds $24.89 Tax refunded $3.97").await;
    browser.open(receipt.as_str().unwrap()).await;
    browser.looks_right("receipt", "A scratch on the box").await;
    browser.has_no_errors_but(&["status of 422"]).await;
    browser.look_at_mail(&app, "mail-paid", "Payment received", "Dresden").await;
    browser.look_at_mail(&app, "mail-refund", "A part of", "A scratch on the box").await;
}

#[tokio::test]
async fn a_buyer_who_has_filled_in_the_form_early_only_has_to_choose_alipay() {
    let (stripe, alipay) = tokio::join!(StandIn::stripe(), StandIn::alipay());
    let app = stripe.serve(alipay.add_to(seller(Setup::standalone()))).await;
    let sale = app
        .sale(json!({ "currency": "CNY", "checkout": terms(), "starts_at": time_in(900) }))
        .await;
    let browser = Browser::as_admin(&app).await;
    browser.arrive(&app, 1, &sale).await;
    browser.shows("Shipping Depends on the country").await;
    browser.eval("document.querySelector('#early-details summary').click()").await;
    browser.fill_in_address().await;
    browser.fill("Postal code", "01067").await;
    browser.fill("Name on the ticket", "Bo").await;
    browser.tick_the_terms().await;
    browser.looks_right("early-details", "Total CN¥29.62").await;

    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    browser.press("Buy now").await;
    browser.looks_right("ways-to-pay", "Pay by card").await;
    browser.press("Pay with Alipay").await;
    browser.shows("Sneaker: 29.62").await;
    browser.press("Pay").await;
    browser.press("Receipt").await;
    browser.shows("Paid with Alipay").await;
    browser.live_in("zh-CN", "Asia/Shanghai").await;
    browser.reload().await;
    browser.looks_right("receipt-chinese", "收据编号").await;
    browser.live_in("en-US", "UTC").await;

    let order = app.orders(&sale).await.remove(0);
    browser.open(&format!("/admin{}", sale.order_path(&order))).await;
    browser.refund_in_part_and_whole(&alipay, &order).await;
    browser.has_no_errors_but(&["status of 409"]).await;
}

#[tokio::test]
async fn the_page_asks_again_if_the_price_rises_under_the_press() {
    let app = Setup::standalone().start().await;
    let (sale, browser) = (app.sale(json!({})).await, Browser::at(&app.admin.url).await);
    browser.arrive(&app, 1, &sale).await;
    browser.shows("$19.99").await;
    // The purchase is held up on its way, as a slow network would.
    let hold = "const send = fetch; window.fetch = (url, request) => url.endsWith('/orders') && request.method === 'POST' && !window.go
        ? new Promise((resolve) => { window.go = () => resolve(send(url, request)) }) : send(url, request)";
    browser.eval(&format!("(() => {{ {hold} }})()")).await;
    browser.press("Buy now").await;
    browser.until("window.go").await;
    app.edit(&sale, json!({ "price": 5500 })).await.expect(200);
    browser.eval("go()").await;

    browser.looks_right("price-changed", "The price has").await;
    browser.shows("$55.00").await;
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    assert_eq!(app.orders(&sale).await[0]["amount"], 5500);
}
