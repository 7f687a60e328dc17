//! Bot defence, the waiting room and the waiting list, set up in the console and met in the storefront.

use serde_json::json;

use super::RESERVED;
use crate::harness::{Browser, Setup, time_in};

#[tokio::test]
async fn a_buyer_is_refused_invited_and_solves_a_challenge() {
    let app = Setup::standalone().with_default_limits().start().await;
    let browser = Browser::as_admin(&app).await;
    browser.begin_sale("Hat").await;
    for (label, text) in [("Price", "5"), ("Stock", "3")] {
        browser.fill(label, text).await;
    }
    browser.press("Challenge: a check before the pass").await;
    browser.fill("Work, in keys to derive", "40").await;
    browser.press("Only the invitation list").await;
    browser.looks_right("console-rules", "Fairness").await;
    let sale = browser.save_sale(&app).await;
    browser.shows("Challenge 40 keys Only for one buyer for each mailbox, invited buyers").await;

    browser.arrive(&app, 1, &sale).await;
    browser.press("Buy now").await;
    browser.until("outcome.textContent === 'This sale is by invitation.'").await;

    browser.open(&sale.admin_path).await;
    browser.press("Lists").await;
    browser.fill("One on each line", "buyer-1@example.com\nbuyer-2").await;
    browser.press("Change the list").await;
    browser.press("Save the list").await;
    browser.looks_right("console-lists", "Invited: 2").await;

    browser.open(&sale.path).await;
    browser.press("Buy now").await;
    browser.shows(RESERVED).await;
    assert_eq!(app.books(&sale).await, [2, 1, 0]);
    browser.has_no_errors_but(&["status of 403"]).await;
}

#[tokio::test]
async fn a_person_who_guesses_passwords_is_told_to_wait() {
    let app = Setup::standalone().env("SECKILL_PASSWORD_LIMIT_PER_ACCOUNT", "1").start().await;
    let browser = Browser::at(&app.admin.url).await;
    browser.open("/sign-in").await;
    browser.fill("Email", "ann@example.com").await;
    browser.fill("Password", "a wrong guess").await;
    for answer in ["The e-mail or the password is wrong.", "That was too many tries."] {
        browser.press("Sign in").await;
        browser.shows(answer).await;
    }
    browser.has_no_errors_but(&["status of 401", "status of 429"]).await;
}

#[tokio::test]
async fn a_buyer_waits_in_the_room_through_a_reload_and_buys_or_is_told_that_nothing_is_left() {
    let app = Setup::servers().with_default_limits().start().await;
    let browser = Browser::as_admin(&app).await;
    let sale = app.sale(json!({ "stock": 1, "starts_at": time_in(900) })).await;
    browser.open(&format!("{}/edit", sale.admin_path)).await;
    browser.press("Waiting room: shuffle those who come before the start").await;
    browser.fill("Seconds to use a turn", "600").await;
    browser.save_sale(&app).await;

    browser.arrive(&app, 1, &sale).await;
    browser.press("Enter the waiting room").await;
    browser.looks_right("room-early", "People waiting 1").await;
    browser.reload().await;
    browser.shows("People waiting 1").await;
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    browser.shows(RESERVED).await;

    // Somebody else has the purchase window for the one unit.
    let sale = app.sale(json!({ "stock": 1, "waiting_room": { "turn_secs": 600 } })).await;
    let pass = app.buyer(2).pass(&sale).await;
    app.buyer(3).ask_for_pass(&sale, json!({})).await.expect(202);
    browser.open(&sale.path).await;
    browser.press("Buy now").await;
    browser.looks_right("room", "Your place in line 2").await;
    browser.press("Stop waiting").await;
    browser.shows("Your place is kept").await;
    browser.press("Buy now").await;
    browser.shows("Your place in line 2").await;
    app.buyer(2).order(&sale, json!({ "pass": pass })).await.expect(202);
    browser.shows("Sorry, it has sold out.").await;
    browser.open(&sale.admin_path).await;
    browser.shows("Have arrived 3").await;
    browser.has_no_errors_but(&["status of 409"]).await;
}

#[tokio::test]
async fn a_buyer_joins_the_waiting_list_moves_up_and_gets_the_freed_unit() {
    let app = Setup::standalone().with_default_limits().start().await;
    let sale = app.sale(json!({ "stock": 1, "waiting_list": true })).await;
    let order = app.buyer(0).win(&sale).await;
    let ahead = app.buyer(2).enter(&sale).await.expect(201);
    let browser = Browser::as_admin(&app).await;
    browser.arrive(&app, 1, &sale).await;
    browser.press("Join the waiting list").await;
    browser.press("Leave the list").await;
    browser.press("Leave the list").await;
    browser.press("Join the waiting list").await;
    browser.looks_right("waiting-list", "Your place in line 2").await;

    app.buyer(0).cancel(&sale, &order).await.expect(200);
    browser.shows("Your place in line 1").await;
    app.buyer(2).cancel(&sale, &ahead).await.expect(200);
    browser.looks_right("offer", "Your turn has come. It is reserved for you.").await;
    browser.open(&sale.admin_path).await;
    browser.press("Entries").await;
    browser.looks_right("console-entries", "buyer-1@example.com").await;
    browser.has_no_errors_but(&[]).await;
}
