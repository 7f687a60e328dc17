//! A raffle, a coupon and a red packet, from the console's form to the buyer and back.

use seckill_platform::links::OrderKeys;

use crate::harness::{Browser, SECRET, Setup};

#[tokio::test]
async fn a_buyer_enters_a_raffle_sees_the_hash_and_wins() {
    let app = Setup::standalone().with_default_limits().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("Print").await;
    browser.choose("Kind", "raffle").await;
    for (label, text) in [("Price", "40"), ("Stock", "1")] {
        browser.fill(label, text).await;
    }
    let sale = browser.save_sale(&app).await;
    assert_eq!(sale.json["waiting_list"], true);

    browser.arrive(&app, 1, &sale).await;
    browser.shows(sale.json["raffle"]["seed_hash"].as_str().unwrap()).await;
    browser.press("Enter the raffle").await;
    browser.looks_right("raffle", "You are in the draw.").await;
    let ticket = app.buyer(1).entry(&sale).await["ticket"].take();
    let drawn = app.draw(&sale).await;
    browser.shows("You have won the raffle!").await;
    browser.looks_right("raffle-drawn", drawn["raffle"]["seed"].as_str().unwrap()).await;
    browser.shows(&format!("Your ticket {}", ticket.as_str().unwrap())).await;
    browser.has_no_errors_but(&[]).await;
    browser.press("The list of tickets").await;
    browser.shows(&format!("\"ticket\":{ticket}")).await;
}

#[tokio::test]
async fn a_coupon_is_uploaded_claimed_shown_with_its_qr_code_and_redeemed_once() {
    let app = Setup::standalone().with_default_limits().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("Free coffee").await;
    browser.choose("Codes", "uploaded").await;
    browser.fill("Price", "0").await;
    let sale = browser.save_sale(&app).await;
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(&file, "\u{feff}Code\r\n<b>COFFEE-1\r\n").unwrap();
    browser.press("Lists").await;
    browser.fill("Or a file", file.path().to_str().unwrap()).await;
    browser.press("Change the list").await;
    browser.press("Save the list").await;
    browser.shows("Codes left: 1").await;

    let has_picture = "document.querySelector('.code img')?.naturalWidth > 0";
    browser.arrive(&app, 1, &sale).await;
    browser.press("Claim it").await;
    browser.until(has_picture).await;
    browser.looks_right("coupon", "<b>COFFEE-1").await;
    let order_id = app.orders(&sale).await[0]["id"].as_str().unwrap().parse().unwrap();
    browser
        .open(
            &OrderKeys::new(&SECRET.parse().unwrap())
                .order_path(sale.id.parse().unwrap(), order_id),
        )
        .await;
    browser.until(has_picture).await;
    browser.looks_right("coupon-link", "<b>COFFEE-1").await;

    browser.open("/admin/codes").await;
    for answer in ["Valid, checked in Free coffee <b>COFFEE-1", "Already used Free coffee"] {
        browser.fill("Code", "<b>COFFEE-1").await;
        browser.press("Check in").await;
        browser.looks_right("console-codes", answer).await;
    }
    browser.open("/orders").await;
    browser.shows("<b>COFFEE-1 Redeemed").await;
    browser.has_no_errors_but(&["status of 409"]).await;
}

#[tokio::test]
async fn a_buyer_opens_a_red_packet_and_the_console_shows_what_is_unclaimed() {
    let app = Setup::standalone().with_default_limits().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("New year").await;
    browser.choose("Kind", "red_packet").await;
    for (label, text) in [("Sum to split", "88"), ("Stock", "5")] {
        browser.fill(label, text).await;
    }
    let sale = browser.save_sale(&app).await;

    browser.arrive(&app, 1, &sale).await;
    browser.shows("$88.00 in 5 random shares").await;
    browser.press("Open the red packet").await;
    browser.looks_right("red-packet", "This share of the red packet is yours. Your share").await;
    assert_eq!(browser.eval("/Paid|Total/.test(document.body.innerText)").await, false);
    let dollars = |cents: i64| format!("${}.{:02}", cents / 100, cents % 100);
    let share = app.orders(&sale).await[0]["share"].as_i64().unwrap();
    browser.shows(&format!("Your share {}", dollars(share))).await;
    browser.open(&sale.admin_path).await;
    browser.looks_right("console-packet", &format!("Unclaimed {}", dollars(8_800 - share))).await;
    browser.has_no_errors_but(&[]).await;
}
