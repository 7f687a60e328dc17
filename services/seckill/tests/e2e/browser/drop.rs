//! A shoe brand's drop, from the first form to the figures, with nothing but the pages, in German.

use seckill_text::language::Language;
use serde_json::json;

use super::PICTURE;
use crate::harness::{ADMIN_TOKEN, App, Browser, Sale, Setup, StandIn, time_in, until};

const SHOES: [&str; 3] = ["Runner", "Trail", "Court"];

fn german(message: &str, values: &[(&str, &str)]) -> String {
    Language::of(Some("de")).say_with(message, values)
}

async fn name_the_shop(browser: &Browser) {
    browser
        .looks_right("console-checklist", &german("admin-set-up", &[("done", "2"), ("steps", "5")]))
        .await;
    browser.press("Add your name and logo").await;
    browser
        .fill_all(&[
            ("Shop name", "Nordlicht"),
            ("Logo", &PICTURE.replace("keyboard", "logo")),
            ("Legal name", "Nordlicht GmbH"),
            ("Postal address", "Kai 4\n20457 Hamburg"),
            ("Link to your terms", "/agb"),
            ("Words at the end of every mail", "Fragen? Einfach antworten."),
        ])
        .await;
    browser.choose("Colour", "#0a7d55").await;
    browser.press("Save").await;
    browser.looks_right("console-shop", &german("admin-shop-saved", &[])).await;
    browser.shows("Nordlicht").await;
}

async fn set_up(browser: &Browser, app: &App) -> Sale {
    browser.press_all(&["Campaigns", "New campaign"]).await;
    browser.fill("Name", "Autumn").await;
    browser.press_all(&["Save", "New sale"]).await;
    browser
        .fill_all(&[
            ("Name", "Friday drop"),
            ("Currency", "EUR"),
            ("Tax in percent", "19"),
            ("Your word for the variants", "Größe"),
            ("Description", "**Leicht** <b>"),
        ])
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
        browser.says("Stock of each").await;
        let photos = [
            &PICTURE.replace("keyboard", "shoe-moss"),
            &PICTURE.replace("keyboard", "shoe-moss-2"),
        ]
        .map(String::from)
        .join("\n");
        browser.fill_all(&[("Name", shoe), ("More photos", &photos)]).await;
        browser
            .fill_all(&[
                ("Sizes, one on each line", "39\n40\n41\n42\n43\n44\n45\n46"),
                ("Price", "120"),
                ("Stock of each", "1"),
            ])
            .await;
        browser.says("Take it out").await;
        if shoe == SHOES[0] {
            browser.looks_right("console-product", "").await;
        }
        browser.press("Add it").await;
        browser.until("!document.querySelector('dialog')").await;
    }
    browser
        .press_all(&[
            "Ask for a delivery address",
            "Buyers must accept the terms",
            "Add a shipping rate",
            "Descriptions are Markdown: **bold**, lists, headings and links",
        ])
        .await;
    browser.fill_all(&[("Countries", "DE"), ("Shipping price", "4,90")]).await;
    browser.looks_right("console-drop", "").await;
    let sale = browser.save_sale(app).await;
    assert_eq!(
        json!([sale.json["stock"], sale.json["starts_at"]]),
        json!([24, "2040-06-01T16:00:00Z"])
    );

    browser.press_all(&["Preview", "Trail", "42"]).await;
    browser.eval("photos.lastChild.click()").await;
    browser.looks_right("preview", &german("this-is-a-preview", &[])).await;
    browser.until("descriptions.innerText.trim() === 'Leicht <b>' && descriptions.querySelector('strong')").await;
    let shown = browser.eval("document.querySelector('#picture img').getAttribute('src')").await;
    assert_eq!(shown, sale.json["items"][1]["photos"][0]);

    browser.open(&format!("{}/edit", sale.admin_path)).await;
    browser.until("document.querySelector('[name=on_sale]')").await;
    browser.choose("Visibility", "public").await;
    browser.save_sale(app).await
}

async fn arrive(browser: &Browser, app: &App, buyer: usize, sale: &Sale) {
    let email = format!("kunde-{buyer}@example.com");
    let token =
        app.buyer_with(json!({ "sub": email, "email": email, "locale": "de-DE" })).token.unwrap();
    browser.open(&format!("{}#token={token}", sale.path)).await;
    browser.shows(&email).await;
}

async fn buy(browser: &Browser, app: &App, sale: &Sale, buyer: usize, shoe: &str) {
    browser.open("/").await;
    browser.eval("fetch('/api/v1/page-session', { method: 'DELETE', headers: { 'x-seckill-page': '1' } })").await;
    arrive(browser, app, buyer, sale).await;
    browser.press_all(&[shoe, "42"]).await;
    for text in ["Größe 39", "Versand 4,90 €", "124,90 €", "19,94 €"] {
        browser.shows(text).await;
    }
    browser.looks_right("drop", "Nordlicht GmbH · Kai 4 · 20457 Hamburg").await;
    browser.until("getComputedStyle(buy).backgroundColor === 'rgb(10, 125, 85)'").await;
    browser.set_width(1200, "light").await;
    browser.until("document.querySelector('.gallery').getBoundingClientRect().right < document.querySelector('h1').getBoundingClientRect().left").await;
    browser.set_width(360, "light").await;
    browser.press("Buy now").await;
    browser.shows(&format!("{shoe} Größe 42")).await;
    browser.fill_in_address().await;
    browser.fill("Postal code", "01067").await;
    browser.tick_the_terms().await;
    browser.press_all(&["Continue", "Pay now"]).await;
    browser.press_untranslated("Pay").await;
    browser.shows(&german("this-order-is-paid", &[])).await;
}

#[tokio::test]
async fn a_drop_goes_from_the_announcement_to_the_parcels_and_the_figures() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::servers().with_public_url()).await;
    let browser = Browser::at(&app.admin.url).await.speaking("de-DE", "Europe/Berlin").await;
    browser.sign_in(ADMIN_TOKEN).await;
    name_the_shop(&browser).await;
    let sale = set_up(&browser, &app).await;
    let campaign = format!("/campaigns/{}", sale.json["campaign_id"].as_str().unwrap());

    browser.open(&campaign).await;
    browser.looks_right("campaign", "Friday drop 120,00 €").await;
    arrive(&browser, &app, 1, &sale).await;
    browser.press("Remind me").await;
    browser.looks_right("reminder", &german("will-email-before-starts", &[])).await;
    browser.open(&sale.admin_path).await;
    browser.shows(&german("admin-mailing-waiting", &[("people", "1")])).await;

    // Friday comes.
    browser.open(&format!("/admin{campaign}")).await;
    browser.press("Move").await;
    browser
        .choose(
            &german("admin-next-round-starts", &[("zone", "Europe/Berlin")]),
            "2040-06-02T18:00",
        )
        .await;
    browser.press("Move them").await;
    browser.looks_right("console-campaign", "2. Juni 2040").await;
    app.edit(&sale, json!({ "starts_at": time_in(600) })).await.expect(200);
    browser
        .look_at_mail(
            &app,
            "mail-reminder",
            &german("subject-starting-soon", &[("item", "Friday drop")]),
            "Europe/Berlin",
        )
        .await;
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    buy(&browser, &app, &sale, 1, "Trail").await;
    buy(&browser, &app, &sale, 2, "Court").await;
    let orders = app.orders(&sale).await;

    browser.open("/admin").await;
    browser.looks_right("console-overview-german", "249,80 €").await;
    browser
        .press(&german("admin-attention-parcels", &[("item", "Friday drop"), ("orders", "2")]))
        .await;
    browser.looks_right("console-parcels", &german("admin-to-send", &[("parcels", "2")])).await;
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
    browser.shows(&german("admin-to-send", &[("parcels", "0")])).await;
    browser.open("/orders").await;
    browser.looks_right("tracking", "00342").await;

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
    browser.looks_right("console-exchange", &german("admin-exchange-restock", &[])).await;
    browser.press("Confirm").await;
    browser.shows(&format!("Trail {} 47", german("admin-variant", &[]))).await;
    browser.open(&format!("/admin{}", sale.order_path(&orders[1]))).await;
    browser.press("Refund").await;
    browser.fill("Amount", "20").await;
    browser.press("Confirm").await;
    until("20 euros have gone back", async || stripe.money_of(&orders[1]).await == [12_490, 2000])
        .await;

    browser.open(&sale.admin_path).await;
    browser.looks_right("console-drop-live", "Court, 42").await;
    browser.press("Report").await;
    let sold = german("admin-part-of-all", &[("part", "1"), ("all", "1")]);
    browser.looks_right("console-sale-report", &format!("Court, 42 {sold} 104,90 €")).await;
    browser.until("/Court, 42.*€\\s+[0-9,]+ /s.test(variants.innerText) && funnel.innerText.includes('229,80')").await;
    browser.press("Tax and refunds by day").await;
    for amount in ["249,80 €", "9,80 €", "39,88 €", " 20,00 €"] {
        browser.shows(amount).await;
    }
    browser.has_no_errors_but(&[]).await;

    let subject = german("subject-on-its-way", &[("item", "Trail")]);
    browser
        .look_at_mail(
            &app,
            "mail-shipped",
            &subject,
            "Fragen? Einfach antworten. Nordlicht GmbH Kai 4",
        )
        .await;
    browser.until("document.images.length === 2 && [...document.images].every((image) => image.naturalWidth)").await;
    browser
        .look_at_mail(
            &app,
            "mail-exchanged",
            &german("subject-order-exchanged", &[("item", "Trail")]),
            "47",
        )
        .await;
}
