//! What an operator types and uploads in the console.

use serde_json::json;

use crate::harness::{Browser, Setup};

#[tokio::test]
async fn a_field_means_what_a_flag_means() {
    let app = Setup::standalone().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("Hat").await;
    for (label, text) in [("Price", "1.299,50"), ("Stock", "1.000"), ("Minutes to pay", "2h")] {
        browser.fill(label, text).await;
    }
    browser.choose("Time zone", "America/Vancouver").await;
    browser
        .eval("void Object.assign(sale.elements.starts_at, { value: '2037-01-15T10:00' })")
        .await;
    browser.eval("void Object.assign(sale.elements.ends_at, { value: '2037-01-15T11:00' })").await;
    browser.press("Save the sale").await;
    browser.shows("Stock: write a whole number").await;
    browser.fill("Stock", "1 000").await;
    let sale = browser.save_sale(&app).await;
    let saved = app.admin.get(&sale.admin_path).await.expect(200);
    assert_eq!(
        json!([saved["price"], saved["stock"], saved["pay_within_secs"], saved["starts_at"]]),
        json!([129_950, 1000, 7200, "2037-01-15T17:00:00Z"])
    );
    browser.open(&format!("{}/edit", sale.admin_path)).await;
    browser.until("sale.elements.starts_at.value.startsWith('2037-01-15T10:00')").await;
    browser.has_no_errors_but(&[]).await;
}

#[tokio::test]
async fn an_upload_shows_what_was_understood_before_it_saves() {
    let app = Setup::standalone().start().await;
    let (browser, file) = (Browser::as_admin(&app).await, tempfile::NamedTempFile::new().unwrap());
    let choose = async |label: &str, content: &[u8]| {
        std::fs::write(&file, content).unwrap();
        browser.fill(label, file.path().to_str().unwrap()).await;
    };
    browser.open("/admin/shop/blocked").await;
    choose(
        "Or a file",
        b"Resellers\nID;Name;Customer email\n1;Jos\xe9;Ann <ann@example.com>\nTotal;;1",
    )
    .await;
    browser.press("Change the list").await;
    browser
        .looks_right(
            "console-understood",
            "windows-1252 Columns read Customer email Found ann@example.com",
        )
        .await;
    assert_eq!(app.admin.get("/admin/shop/lists/blocked").await.expect(200)["size"], 0);
    browser.press("Save the list").await;
    browser.shows("Read 1, and added 1.").await;

    let (start, header) =
        ("13 July 2037 8pm", "Handle,Title,Vendor,Variant Inventory Qty,Variant Price");
    for (rows, counts) in [
        ("mug,Mug,Us,3,9.50", "New: 1. Changed: 0."),
        ("mug,Mug,Us,5,8\ncap,Cap,Us,1,5", "New: 1. Changed: 1."),
    ] {
        browser.open("/admin/sales/import").await;
        choose("File", format!("{header}\n{rows}").as_bytes()).await;
        for (label, text) in [("Starts", start), ("Length", "2h"), ("Currency", "EUR")] {
            browser.fill(label, text).await;
        }
        browser
            .press_all(&["Update the sales that an earlier import has made", "Check the file"])
            .await;
        browser.looks_right("console-import-update", counts).await;
        browser.press("Import them").await;
        browser.until("location.pathname === '/admin/sales'").await;
    }
    assert_eq!(app.admin.get("/admin/sales?q=Mug").await.expect(200)["items"][0]["stock"], 5);
    browser.has_no_errors_but(&[]).await;
}
