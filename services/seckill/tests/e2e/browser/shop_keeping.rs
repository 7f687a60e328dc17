//! The console's searches and clean-ups, and what it says of mail that goes nowhere.

use seckill_platform::api_client::ApiClient;
use serde_json::json;

use super::PICTURE;
use crate::harness::{ADMIN_TOKEN, Browser, Setup};

#[tokio::test]
async fn a_seller_finds_things_deletes_a_picture_and_learns_that_mail_stays_in_a_folder() {
    let app = Setup::standalone()
        .env("SECKILL_SMTP_URL", "")
        .env("SECKILL_SHOP_NAME", "Fixed")
        .start()
        .await;
    let api = ApiClient::new(&app.admin.url, ADMIN_TOKEN).unwrap();
    let upload = async |name| {
        api.upload_picture(std::fs::read(PICTURE.replace("keyboard", name)).unwrap()).await.unwrap()
    };
    let item = json!({ "name": "Night Ferry", "image_url": upload("concert").await });
    let item = api.post("/admin/items", &item).await.unwrap();
    upload("lamp").await;
    let (concert, other) =
        (app.sale(json!({ "item_id": item["id"] })).await, app.sale(json!({})).await);
    app.buyer(1).win(&concert).await;
    app.buyer(2).win(&other).await;
    app.all_delivered().await;

    let browser = Browser::as_admin(&app).await;
    browser.press("Mail is only saved to a folder, and reaches no buyer. Set SECKILL_SMTP_URL to send it.").await;
    browser.shows("only saved to the folder").await;
    for (page, label, words) in [
        ("Sales", "Product, SKU or reference", "ferry"),
        ("Orders", "Name, e-mail, order number or payment id", "YER-1@"),
    ] {
        browser.press(page).await;
        browser.fill(label, words).await;
        browser.press("Search").await;
        browser
            .until("location.search && document.querySelectorAll('tbody tr').length === 1")
            .await;
        browser.shows("Night Ferry").await;
    }
    browser.press_all(&["Items", "Unused pictures"]).await;
    browser.looks_right("console-pictures", " kB").await;
    browser.press_all(&["Delete all", "Delete"]).await;
    browser.shows("Every picture is in use.").await;
    browser.press("Shop").await;
    browser.shows("A setting of the server gives this.").await;

    browser.open(&concert.path).await;
    browser.until("picture.offsetHeight > picture.offsetWidth").await;
    browser.looks_right("portrait", "Night Ferry").await;
    browser.has_no_errors_but(&[]).await;
}
