use chrono::{TimeDelta, Utc};
use serde_json::json;

use super::{PICTURE, RESERVED};
use crate::harness::{Browser, Sale, Setup, time_in};

#[tokio::test]
async fn a_sale_goes_from_the_console_to_a_paid_order() {
    let app = Setup::servers().env("SECKILL_SANDBOX_CHECKOUT", "on").start().await;
    let browser = Browser::as_admin(&app).await;
    let start = (Utc::now() + TimeDelta::days(2)).date_naive();
    browser.press("New sale").await;
    browser.fill("Name", "Keyboard").await;
    browser.fill("Picture", PICTURE).await;
    for (size, stock) in [("Small", "1"), ("Large", "3")] {
        if size == "Large" {
            browser.press("Add a variant").await;
        }
        for (label, text) in
            [("Variant", size), ("Price", "19.99"), ("List price", "40"), ("Stock", stock)]
        {
            browser.fill(label, text).await;
        }
    }
    browser.fill("Most units for one buyer", "2").await;
    browser.choose("Time zone", "Asia/Shanghai").await;
    browser.choose("Starts", &format!("{start}T20:00")).await;
    browser.choose("Ends", &format!("{start}T21:00")).await;
    browser.shows("12:00:00 PM UTC").await;
    browser.press("Save the sale").await;
    browser.shows("Available 4 of 4").await;
    let sale = Sale::from_json(app.admin.get("/admin/sales").await.expect(200)["items"][0].take());
    assert_eq!(
        (&sale.json["starts_at"], &sale.json["price"]),
        (&json!(format!("{start}T12:00:00Z")), &json!(1999))
    );

    browser.open("/").await;
    browser.press("Keyboard").await;
    browser.press("Sign in to buy").await;
    browser.press("Create an account").await;
    browser.shows("8 characters or more").await;
    browser.fill("Email", "ann@example.com").await;
    browser.fill("Password", "correct horse").await;
    browser.press("Create an account").await;
    browser.shows("Not open yet").await;
    browser.shows("$19.99").await;
    browser.until("document.querySelector('.picture img').naturalWidth === 960").await;

    app.edit(&sale, json!({ "starts_at": time_in(4) })).await.expect(200);
    browser.eval("window.wasNotReloaded = true").await;
    browser.press("Large").await;
    browser.fill("Quantity", "2").await;
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    assert_eq!(browser.eval("window.wasNotReloaded").await, true);
    browser.shows("Option Large Quantity 2 Total $39.98").await;
    browser.press("Pay now").await;
    browser.press("Pretend to pay").await;
    browser.shows("This order is paid.").await;
    browser.press("My orders").await;
    browser.shows("Keyboard Paid").await;

    browser.open(&sale.admin_path).await;
    for text in ["Sold 2", "1 accepted", "Consistent", "Revenue $39.98"] {
        browser.shows(text).await;
    }
    browser.open(&format!("{}/orders", sale.admin_path)).await;
    browser.shows("Paid ann@example.com Keyboard, Large 2 $39.98").await;
    assert_eq!(app.books(&sale).await, [2, 0, 2]);
    // The page may ask a moment before the gateway's clock has reached the start.
    browser
        .has_no_errors_but(&[
            "passes - Failed to load resource: the server responded with a status of 409",
        ])
        .await;
}
