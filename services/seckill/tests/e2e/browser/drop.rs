//! A shoe brand's drop, from the first form to the figures, with nothing but the pages.

use serde_json::json;

use super::{PICTURE, checkout::seller};
use crate::harness::{App, Browser, Sale, Setup, StandIn, time_in, until};

const SHOES: [&str; 3] = ["Runner", "Trail", "Court"];

async fn set_up(browser: &Browser, app: &App) -> Sale {
    browser.press_all(&["Campaigns", "New campaign"]).await;
    browser.fill("Name", "Autumn").await;
    browser.press_all(&["Save", "New sale"]).await;
    browser
        .fill_all(&[("Name", "Friday drop"), ("Currency", "EUR"), ("Tax in percent", "19")])
        .await;
    for (label, value) in [
        ("Time zone", "Europe/Berlin"),
        ("Starts", "2040-06-01T18:00"),
        ("Ends", "2040-06-01T20:00"),
        ("Visibility", "draft"),
    ] {
        browser.choose(label, value).await;
    }
    for shoe in SHOES {
        browser.press("Add a product").await;
        browser.shows("Stock of each").await;
        let photos = [PICTURE, &PICTURE.replace("keyboard.webp", "record.webp")].join("\n");
        browser.fill_all(&[("Name", shoe), ("More photos", &photos)]).await;
        browser
            .fill_all(&[
                ("Sizes, one on each line", "39\n40\n41\n42\n43\n44\n45\n46"),
                ("Price", "120"),
                ("Stock of each", "1"),
            ])
            .await;
        browser.looks_right("console-product", "Take it out").await;
        browser.press("Add it").await;
        browser.until("!document.querySelector('dialog')").await;
    }
    browser
        .press_all(&[
            "Ask for a delivery address",
            "Buyers must accept the terms",
            "Add a shipping rate",
        ])
        .await;
    browser.fill_all(&[("Countries", "DE"), ("Shipping price", "4.90")]).await;
    browser.looks_right("console-drop", "Presale, event and campaign").await;
    let sale = browser.save_sale(app).await;
    assert_eq!(
        json!([sale.json["stock"], sale.json["starts_at"]]),
        json!([24, "2040-06-01T16:00:00Z"])
    );

    browser.press_all(&["Preview", "Trail", "42"]).await;
    browser.eval("document.querySelector('[aria-label=\"Photo 2\"]').click()").await;
    browser.looks_right("preview", "This is a preview.").await;
    let shown = browser.eval("document.querySelector('#picture img').getAttribute('src')").await;
    assert_eq!(shown, sale.json["items"][1]["photos"][0]);

    browser.open(&format!("{}/edit", sale.admin_path)).await;
    browser.shows("On sale").await;
    browser.choose("Visibility", "public").await;
    browser.save_sale(app).await
}

async fn buy(browser: &Browser, app: &App, sale: &Sale, buyer: usize, shoe: &str) {
    browser.arrive_anew(app, buyer, sale).await;
    browser.press_all(&[shoe, "42"]).await;
    browser.looks_right("drop", "Shipping €4.90 Total €124.90 Includes 19% tax €19.94").await;
    browser.set_width(1200, "light").await;
    browser.until("document.querySelector('.gallery').getBoundingClientRect().right < document.querySelector('h1').getBoundingClientRect().left").await;
    browser.set_width(360, "light").await;
    browser.press("Buy now").await;
    browser.shows(&format!("Product {shoe} Option 42")).await;
    browser.fill_in_address().await;
    browser.fill("Postal code", "01067").await;
    browser.tick_the_terms().await;
    browser.press_all(&["Continue", "Pay now", "Pay"]).await;
    browser.shows("This order is paid.").await;
}

#[tokio::test]
async fn a_drop_goes_from_the_announcement_to_the_parcels_and_the_figures() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(seller(Setup::servers())).await;
    let browser = Browser::as_admin(&app).await;
    let sale = set_up(&browser, &app).await;
    let campaign = format!("/campaigns/{}", sale.json["campaign_id"].as_str().unwrap());

    browser.open(&campaign).await;
    browser.looks_right("campaign", "Friday drop €120").await;
    browser.arrive(&app, 1, &sale).await;
    browser.press("Remind me").await;
    browser.looks_right("reminder", "We will e-mail you before it starts.").await;
    browser.open(&sale.admin_path).await;
    browser.shows("1 waiting").await;

    // Friday comes.
    browser.open(&format!("/admin{campaign}")).await;
    browser.press("Move").await;
    browser.choose("The next round starts (Europe/Berlin)", "2040-06-02T18:00").await;
    browser.press("Move them").await;
    browser.looks_right("console-campaign", "Jun 2, 2040").await;
    app.edit(&sale, json!({ "starts_at": time_in(600) })).await.expect(200);
    browser
        .look_at_mail(&app, "mail-reminder", "Starting soon: Friday drop", "Europe/Berlin")
        .await;
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    buy(&browser, &app, &sale, 1, "Trail").await;
    buy(&browser, &app, &sale, 2, "Court").await;
    let orders = app.orders(&sale).await;

    browser.open(&sale.admin_path).await;
    browser.press("Parcels").await;
    browser.looks_right("console-parcels", "To send: 2").await;
    let list = browser
        .eval("fetch(document.getElementById('export').href).then((file) => file.text())")
        .await;
    let fill_in = |(row, line): (usize, &str)| {
        if row == 0 {
            format!("{line}\n")
        } else {
            crate::drops::with_tracking(line, &format!("0034{row}\n"))
        }
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sent.csv");
    std::fs::write(
        &file,
        list.as_str().unwrap().lines().enumerate().map(fill_in).collect::<String>(),
    )
    .unwrap();
    browser
        .fill_all(&[("File", file.to_str().unwrap()), ("Carrier, for rows that name none", "DHL")])
        .await;
    browser.press_all(&["Check the file", "Fulfil and tell the buyers"]).await;
    browser.shows("To send: 0").await;
    browser.open("/orders").await;
    browser.looks_right("tracking", "Carrier DHL Tracking number 00342").await;

    browser.open(&sale.admin_path).await;
    browser.press("Add a variant").await;
    browser.choose("Product", sale.json["items"][1]["id"].as_str().unwrap()).await;
    browser.fill_all(&[("Variant", "47"), ("Price", "120"), ("Stock", "2")]).await;
    browser.press("Add it").await;
    browser.shows("Trail, 47").await;
    let added = Sale::from_json(app.admin.get(&sale.admin_path).await.expect(200));
    browser.open(&format!("/admin{}", sale.order_path(&orders[0]))).await;
    browser.press("Exchange").await;
    browser.choose("For", added.variant(24)).await;
    browser.looks_right("console-exchange", "Put the old units back on sale").await;
    browser.press("Confirm").await;
    browser.shows("Bought as Trail Variant 47").await;
    browser.open(&format!("/admin{}", sale.order_path(&orders[1]))).await;
    browser.press("Refund").await;
    browser.fill("Amount", "20").await;
    browser.press("Confirm").await;
    until("20 euros have gone back", async || stripe.money_of(&orders[1]).await == [12_490, 2000])
        .await;

    browser.open(&sale.admin_path).await;
    browser.looks_right("console-drop-live", "Court, 42").await;
    let row = "[...document.querySelectorAll('#variants tr')].find((row) => row.textContent.startsWith('Court, 42'))";
    browser.until(&format!("/^1 [0-9.]+ (s|min)$/.test([...{row}.cells].slice(-2).map((cell) => cell.textContent).join(' '))")).await;
    browser.press("Report").await;
    browser.shows("Revenue €249.80 Shipping €9.80 Tax €39.88 Refunds €20").await;
    browser.has_no_errors_but(&[]).await;
    browser.look_at_mail(&app, "mail-shipped", "On its way", "DHL").await;
    browser.look_at_mail(&app, "mail-exchanged", "Your order has been exchanged", "47").await;
}
