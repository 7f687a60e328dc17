use seckill_proto::{DeliveryState, Event};
use serde_json::json;

use crate::harness::{Browser, Setup};

#[tokio::test]
async fn an_admin_runs_a_sale_and_its_orders_and_support_can_only_look() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "stock": 2 })).await;
    let browser = Browser::as_admin(&app).await;
    browser.press("Sneaker").await;
    app.crowd(&sale, 0..7).await;
    for text in ["Available 0 of 2 Held 2", "2 accepted 5 refused", "sold out 5"] {
        browser.shows(text).await;
    }
    browser.until("/\\d s$/.test(document.getElementById('sold-out').textContent)").await;
    browser.press("Restock").await;
    browser.fill("Total stock (now 2)", "1").await;
    browser.press("Set the stock").await;
    browser.shows("2 units are held or sold").await;
    browser.fill("Total stock (now 2)", "5").await;
    browser.press("Set the stock").await;
    browser.shows("Available 3 of 5").await;
    browser.press("Pause").await;
    browser.press("Back").await;
    assert_eq!(app.admin.get(&sale.admin_path).await.expect(200)["state"], "open");
    for (verb, state) in [("Pause", "Paused"), ("Resume", "On sale")] {
        browser.press(verb).await;
        browser.press(&format!("{verb} the sale")).await;
        browser.shows(state).await;
    }

    browser.press("Edit").await;
    browser.fill("Price", "1,299").await;
    browser.press("Save the sale").await;
    browser.shows("Price: write it like 19.99").await;
    browser.fill("Price", "12,5").await;
    browser.fill("Name", "Boot").await;
    browser.press("Save the sale").await;
    browser.shows("Boot $12.50 5 3").await;
    assert_eq!(
        app.admin.get(&sale.admin_path).await.expect(200)["starts_at"],
        sale.json["starts_at"]
    );
    browser.press("End").await;
    browser.press("End the sale").await;
    browser.shows("Boot Ended").await;

    let order = app.orders(&sale).await.remove(0);
    browser.open("/admin/orders").await;
    browser
        .fill("Name, e-mail, order number or payment id", order["email"].as_str().unwrap())
        .await;
    browser.press("Search").await;
    browser.until("location.search && document.querySelectorAll('tbody tr').length === 1").await;
    browser.press(order["id"].as_str().unwrap()).await;
    for (action, entry) in [
        ("Mark as paid", "mark paid Paid"),
        ("Fulfil", "fulfil Fulfilled"),
        ("Refund", "refund Refunded"),
    ] {
        browser.press(action).await;
        browser.press("Confirm").await;
        browser.shows(&format!("{entry} operator admin")).await;
    }
    browser.press("Refunds").await;
    browser.shows("$19.99 owed").await;
    browser.open(&format!("{}/orders", sale.admin_path)).await;
    browser.shows("Export orders").await;
    let export = browser
        .eval("fetch(document.querySelector('[download]').href).then((answer) => answer.text())")
        .await;
    assert_eq!(export.as_str().unwrap().lines().count(), 3);

    app.all_delivered().await;
    let mails = app.mailbox.all().await.len();
    let fail = async |events: &[Event]| {
        app.edit_deliveries(|each| {
            if events.contains(&each.event()) {
                each.set_state(DeliveryState::Failed);
                each.last_error = Some("it answered 550".into());
            }
        })
        .await;
    };
    fail(&[Event::Refunded]).await;
    browser.press("Messages").await;
    browser.shows("failed it answered 550").await;
    browser.press("Send again").await;
    app.mailbox.at_least(mails + 1).await;
    app.all_delivered().await;
    fail(&[Event::Created, Event::Refunded]).await;
    browser.press("Messages").await;
    browser.shows("up Mail server").await;
    browser.press("Send all again").await;
    browser.press("Send").await;
    browser.shows("On their way: 3.").await;
    // "You got it" is no longer true of the refunded order.
    app.mailbox.at_least(mails + 3).await;

    browser.press("Operators").await;
    browser.press("Add an operator").await;
    browser.fill("Name", "Night shift").await;
    browser.press("Add").await;
    browser.shows("The token of Night shift").await;
    let token = browser.eval("document.getElementById('token').value").await;
    browser.press("Sign out").await;
    browser.fill("Operator token", token.as_str().unwrap()).await;
    browser.press("Sign in").await;
    browser.shows("Night shift (read-only)").await;
    browser.press("Log").await;
    browser.shows("admin sale stock").await;
    browser.open(&sale.admin_path).await;
    browser.shows("Consistent").await;
    assert_eq!(browser.eval("/Restock|Edit/.test(document.body.innerText)").await, false);
    browser
        .has_no_errors_but(&[
            "stock - Failed to load resource: the server responded with a status of 409",
        ])
        .await;
}

#[tokio::test]
async fn markup_in_names_stays_text_on_every_page_and_in_mail() {
    const NAME: &str = "</title>\"'><img src=x onerror=alert(1)><marquee>&amp;";
    let app = Setup::standalone().env("SECKILL_SHOP_NAME", NAME).start().await;
    let item = app
        .admin
        .post("/admin/items", &json!({ "name": NAME, "description": NAME }))
        .await
        .expect(201);
    let variants = [json!({ "name": NAME, "price": 100, "stock": 1, "sku": NAME })];
    let sale = app.sale(json!({ "item_id": item["id"], "variants": variants })).await;
    let order = app.buyer(1).win(&sale).await;
    let metadata = json!({ "metadata": { NAME: NAME } });
    app.buyer(1)
        .call(reqwest::Method::PATCH, &sale.order_path(&order), Some(&metadata))
        .await
        .expect(200);

    let browser = Browser::as_admin(&app).await;
    browser.arrive(&app, 1, &sale).await;
    assert_eq!(browser.eval("document.title").await, format!("{NAME} · {NAME}"));
    let order_page = format!("/admin{}", sale.order_path(&order));
    for page in [
        "/",
        &sale.path,
        "/orders",
        "/admin",
        "/admin/sales",
        "/admin/items",
        &sale.admin_path,
        &order_page,
    ] {
        browser.open(page).await;
        browser
            .until(&format!("document.querySelector('main').innerText.includes({})", json!(NAME)))
            .await;
        assert_eq!(
            browser.eval("document.querySelectorAll('marquee, [onerror]').length").await,
            0,
            "{page}"
        );
    }
    let mail = app.mailbox.titled("You got it").await;
    assert!(
        mail["Text"].as_str().unwrap().contains(NAME)
            && !mail["HTML"].as_str().unwrap().contains("<marquee>")
    );
    browser.has_no_errors_but(&[]).await;
}
