//! A concert, from the presale to the door, and a second show that is called off.

use std::path::{Path, PathBuf};

use qrcode::{Color, QrCode};
use serde_json::{Value, json};

use super::checkout::seller;
use crate::harness::{App, Browser, Sale, Setup, StandIn, each, time_in, until};

const GUESTS: [&str; 4] = ["Änn Ölz", "Bo Li", "Cy Day", "Di Eck"];

/// One grey frame of a phone that is held to the camera, a little askew.
fn film(text: &str, file: &Path) {
    let (code, (width, height)) = (QrCode::new(text).unwrap(), (640, 480));
    let pixel = |at: usize| {
        let (x, y) = (at % width, at / width);
        let module = |pixels: usize, margin| {
            Some(pixels.checked_sub(margin)? / 9).filter(|at| *at < code.width())
        };
        let is_dark =
            module(x + y / 12, 230).zip(module(y, 120)).is_some_and(|at| code[at] == Color::Dark);
        if is_dark { 50 } else { 200 }
    };
    let mut bytes =
        format!("YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\nFRAME\n").into_bytes();
    bytes
        .extend((0..width * height).map(pixel).chain(std::iter::repeat_n(128, width * height / 2)));
    std::fs::write(file, bytes).unwrap();
}

struct Phone {
    browser: Browser,
    film: PathBuf,
}

impl Phone {
    async fn scans(&self, code: &str, name: &str, verdict: &str) {
        film(code, &self.film);
        self.browser.reload().await;
        self.browser.shows("Tour, Jun 1, 2040").await;
        self.browser.press("Scan with the camera").await;
        self.browser.looks_right(name, verdict).await;
        self.browser.press("Stop the camera").await;
    }
}

async fn set_up(browser: &Browser, app: &App) -> Sale {
    browser.begin_sale("Tour").await;
    for (index, (class, price, stock)) in
        [("Floor", "40", "1496"), ("Balcony", "60", "500"), ("Box", "90", "4")]
            .into_iter()
            .enumerate()
    {
        if index > 0 {
            browser.press("Add a variant").await;
        }
        browser.fill_all(&[("Variant", class), ("Price", price), ("Stock", stock)]).await;
    }
    let (presale, start) = (time_in(-60), time_in(3000));
    for (label, value) in [
        ("Codes", "generated"),
        ("A presale starts", &presale[..19]),
        ("Starts", &start[..19]),
        ("The event begins", "2040-06-01T20:00"),
    ] {
        browser.choose(label, value).await;
    }
    browser
        .press_all(&[
            "Waiting room: shuffle those who come before the start",
            "Waiting list: offer freed units in order",
            "Add a question",
            "For each unit",
        ])
        .await;
    browser
        .fill_all(&[
            ("Most units for one buyer", "4"),
            ("Venue", "Hall 1, Dresden"),
            ("Question", "Name"),
        ])
        .await;
    let sale = browser.save_sale(app).await;
    browser.press("Lists").await;
    for (list, value, title) in
        [("access", "FANS", "Access codes: 1"), ("invited", "buyer-2@example.com", "Invited: 1")]
    {
        browser.choose("List", list).await;
        browser.fill("One on each line", value).await;
        browser.press("Change the list").await;
        browser.press("Save the list").await;
        browser.shows(title).await;
    }
    sale
}

async fn come_as(browser: &Browser, app: &App, sale: &Sale, buyer: usize, class: &str) {
    browser.arrive_anew(app, buyer, sale).await;
    browser.press(class).await;
}

/// Gives the paid order.
async fn name_and_pay(browser: &Browser, app: &App, sale: &Sale, guests: &[&str]) -> Value {
    browser.shows(super::RESERVED).await;
    for (index, guest) in guests.iter().enumerate() {
        let label =
            if guests.len() == 1 { "Name".to_owned() } else { format!("Name ({})", index + 1) };
        browser.fill(&label, guest).await;
    }
    browser.press_all(&["Continue", "Pay now", "Pay"]).await;
    browser.shows("This order is paid.").await;
    app.details(sale, &app.orders(sale).await.pop().unwrap()).await
}

async fn sell(browser: &Browser, app: &App, sale: &Sale) -> Value {
    come_as(browser, app, sale, 1, "Box").await;
    browser.fill_all(&[("Quantity", "4"), ("Access code", "GUESS")]).await;
    browser.press("Buy in the presale").await;
    browser.looks_right("presale", "That is not an access code for this presale.").await;
    browser.shows("Total $360").await;
    browser.fill("Access code", "fans").await;
    browser.press("Buy in the presale").await;
    let order = name_and_pay(browser, app, sale, &GUESTS).await;
    browser.open("/orders").await;
    browser.press("Print them").await;
    browser.looks_right("tickets", "Where Hall 1, Dresden Class Box Name Di Eck").await;

    come_as(browser, app, sale, 2, "Floor").await;
    browser.press("Buy, or enter the waiting room").await;
    browser.shows(super::RESERVED).await;
    come_as(browser, app, sale, 3, "Balcony").await;
    browser.press("Buy, or enter the waiting room").await;
    browser.shows("Stop waiting").await;
    app.edit(sale, json!({ "starts_at": time_in(2) })).await.expect(200);
    browser.shows(super::RESERVED).await;
    come_as(browser, app, sale, 4, "Box").await;
    browser.press("Join the waiting list").await;
    browser.shows("You are on the waiting list.").await;
    order
}

async fn hire(browser: &Browser, name: &str, sale: &Sale, folder: &Path) -> Phone {
    browser.open("/admin/operators").await;
    browser.shows("SECKILL_ADMIN_TOKEN").await;
    browser.press("Add an operator").await;
    browser.fill("Name", name).await;
    browser.choose("Role", "door").await;
    browser.choose("Only for", &sale.id).await;
    browser.press("Add").await;
    browser.shows(&format!("The token of {name}")).await;
    let (token, film) = (
        browser.eval("document.getElementById('token').value").await,
        folder.join(format!("{name}.y4m")),
    );
    self::film("nothing", &film);
    let phone = Browser::with_camera(&browser.site, &film).await;
    // As Safari, which has none.
    phone.before_each_page("delete window.BarcodeDetector").await;
    phone.live_in("en-US", "Asia/Tokyo").await;
    phone.sign_in(token.as_str().unwrap()).await;
    phone.shows("Scan with the camera").await;
    assert_eq!(phone.eval("document.querySelector('nav').checkVisibility()").await, false);
    Phone { browser: phone, film }
}

#[tokio::test]
async fn a_concert_goes_from_the_presale_to_the_door_and_a_second_show_is_called_off() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(seller(Setup::standalone())).await;
    let browser = Browser::as_admin(&app).await;
    let sale = set_up(&browser, &app).await;
    let order = sell(&browser, &app, &sale).await;
    let codes = each(&order["codes"], "code");

    browser.open(&format!("/admin{}", sale.order_path(&order))).await;
    browser.press_all(&["Refund", &codes[3], "Confirm"]).await;
    until("one ticket's money is back", async || stripe.money_of(&order).await == [36_000, 9000])
        .await;
    browser.open("/orders").await;
    browser.shows("Your turn has come.").await;

    browser.open(&sale.admin_path).await;
    browser.press_all(&["Duplicate", "Make the copy"]).await;
    browser.shows("On sale").await;
    for (label, value) in
        [("Visibility", "public"), ("A presale starts", ""), ("Starts", &time_in(-60)[..19])]
    {
        browser.choose(label, value).await;
    }
    let second = browser.save_sale(&app).await;
    come_as(&browser, &app, &second, 5, "Floor").await;
    browser.press("Buy now").await;
    let for_second = name_and_pay(&browser, &app, &second, &["Ed Fox"]).await;

    let folder = tempfile::tempdir().unwrap();
    let (east, west) = (
        hire(&browser, "East", &sale, folder.path()).await,
        hire(&browser, "West", &sale, folder.path()).await,
    );
    east.scans(&codes[0], "door-valid", "Valid, checked in Änn Ölz Box").await;
    west.scans(&codes[0], "door-used", "UTC, by East").await;
    west.browser.shows("Already used Änn Ölz").await;
    west.browser.press("Undo the check-in").await;
    west.browser.shows("Check-in undone").await;
    west.scans(&codes[3], "door-refunded", "Refunded Di Eck").await;
    east.scans(for_second["codes"][0]["code"].as_str().unwrap(), "door-other", "For another event")
        .await;
    east.browser.fill("Name or e-mail", "bo l").await;
    east.browser.press("Find").await;
    east.browser.looks_right("door-search", "Bo Li Box Valid").await;
    east.browser.press("Let in").await;
    east.browser.shows("Valid, checked in Bo Li").await;
    east.browser.open("/admin/orders").await;
    east.browser.shows("Scan with the camera").await;
    east.browser.has_no_errors_but(&["status of 403", "status of 404"]).await;
    drop((east, west));

    // An admin's door has no event until one is chosen, and tells the other's tickets from its own.
    browser.open("/admin/codes").await;
    browser.fill("Code", &codes[2]).await;
    browser.press("Check in").await;
    browser.shows("Choose the event first.").await;
    browser.choose("Event", &second.id).await;
    browser.press("Check in").await;
    browser.shows("For another event Cy Day").await;
    let used = app.details(&sale, &order).await["codes"].take();
    assert_eq!(
        [0, 1, 2, 3].map(|at| used[at]["redeemed_at"].is_string()),
        [false, true, false, false]
    );

    browser.open(&second.admin_path).await;
    browser.press("Write to people").await;
    browser.fill_all(&[("Subject", "About tonight"), ("Text", "We will know at noon.")]).await;
    browser.press("Send a test").await;
    browser.fill("E-mail", "me@example.com").await;
    browser.press("Send it").await;
    browser.shows("A test is on its way").await;
    browser.press("Preview and send").await;
    browser.looks_right("console-message", "Send this to 1 person?").await;
    browser.press("Send it").await;
    browser.looks_right("console-messages", "It is on its way to 1 person.").await;
    app.all_announced(&second).await;
    browser.open(&second.admin_path).await;
    browser.press("Call off").await;
    browser.fill("Why", "The singer is ill.").await;
    browser.press("Call it off").await;
    browser.looks_right("console-called-off", "Done: 1").await;
    until("the money is back", async || stripe.money_of(&for_second).await == [4000; 2]).await;
    browser.open(&second.path).await;
    browser.looks_right("called-off", "The singer is ill.").await;
    browser.has_no_errors_but(&["status of 403", "status of 404"]).await;
    assert_eq!(app.recipients_of("About tonight").await, ["buyer-5"]);
    browser.look_at_mail(&app, "mail-called-off", "Called off", "The singer is ill.").await;
    browser.look_at_mail(&app, "mail-message", "About tonight", "noon").await;
    browser.look_at_mail(&app, "mail-tickets", "Payment received", "Di Eck").await;
}
