//! The report on buyers who may be one person.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{App, Client, Setup, StandIn, each, until};

fn groups(report: &Value) -> Vec<String> {
    let line = |group: &Value| {
        let mut buyers = each(&group["members"], "buyer");
        buyers.sort();
        format!(
            "{} {}: {}",
            group["shares"].as_str().unwrap(),
            group["value"].as_str().unwrap(),
            buyers.join(" ")
        )
    };
    report["items"].as_array().unwrap().iter().map(line).collect()
}

async fn arrive(app: &App, buyer: usize, from: &str) {
    let request = app
        .gateway(0)
        .request(Method::POST, "/page-session/from-shop")
        .header("x-seckill-page", "1");
    Client::send(
        request.header("x-forwarded-for", from).json(&json!({ "token": app.buyer(buyer).token })),
    )
    .await
    .expect(204);
    let path = "/accounts/current/sign-ins";
    until("it is noted", async || app.buyer(buyer).get(path).await.json["items"][0].is_object())
        .await;
}

#[tokio::test]
async fn buyers_who_share_something_are_grouped_and_can_be_cancelled_and_blocked() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::servers().env("SECKILL_TRUSTED_PROXIES", "127.0.0.1")).await;
    let terms = json!({ "stock": 5, "currency": "EUR", "waiting_list": true, "checkout": { "address": true } });
    let (sale, mut orders) = (app.sale(terms).await, Vec::new());
    let people = [
        ("Kai 4", "+49 170 1234567", Some("4242")),
        ("KAI  4.", "0171 1111111", None),
        ("Weg 1", "0170/1234567", Some("4242")),
        ("Kai 4", "0172 2222222", Some("1881")),
        ("Weg 2", "0173 3333333", Some("0005")),
    ];
    for (number, (line1, phone, card)) in people.into_iter().enumerate() {
        let (buyer, address) = (
            app.buyer(number),
            json!({ "name": "A", "line1": line1, "postal_code": "01067", "city": "Dresden", "country": "DE", "phone": phone }),
        );
        orders.push(buyer.win(&sale).await);
        buyer
            .give_details(&sale, &orders[number], &json!({ "address": address }))
            .await
            .expect(200);
        let Some(card) = card else { continue };
        let form =
            stripe.visit(&buyer.link_to(&stripe, &sale, &orders[number]).await).await.unwrap();
        stripe.submit(&format!("{form}?card={card}")).await.unwrap();
        app.order_once(&sale, &orders[number], |order| order["status"] == "paid").await;
    }
    app.buyer(5).enter(&sale).await.expect(201);
    for (buyer, from) in [(1, "192.0.2.1"), (5, "192.0.2.1"), (6, "192.0.2.1"), (4, "192.0.2.2")] {
        arrive(&app, buyer, from).await;
    }
    let report = app.cli_json(&["look-alikes", "list", &sale.id]).await;
    assert_eq!(
        groups(&report),
        [
            "card visa 4242: buyer-0 buyer-2",
            "address Kai 4, 01067 Dresden, DE: buyer-0 buyer-1 buyer-3",
            "phone +49 170 1234567: buyer-0 buyer-2",
            "sign_in_address 192.0.2.1: buyer-1 buyer-5",
        ]
    );
    assert_eq!(report["incomplete"], json!([]));

    app.act(&sale, &orders[3], "fulfil", json!({})).await.expect(200);
    let expel =
        ["look-alikes", "cancel-and-block", &sale.id, "buyer-0", "buyer-1", "buyer-3", "buyer-5"];
    assert_eq!(
        app.cli_json(&expel).await,
        json!({ "blocked": 4, "cancelled": 1, "refunded": 1, "withdrawn": 1, "left": 1 })
    );
    assert_eq!(
        app.cli_json(&expel).await,
        json!({ "blocked": 4, "cancelled": 0, "refunded": 0, "withdrawn": 0, "left": 1 })
    );
    until("the money is back", async || stripe.money_of(&orders[0]).await == [1999; 2]).await;
    let again = app.buyer_with(json!({ "sub": "new", "email": "buyer-1+2@example.com" }));
    again.ask_for_pass(&sale, json!({})).await.expect_problem(403, "blocked");
    assert_eq!(app.books(&sale).await, [2, 0, 3]);

    drop(stripe);
    let report = app.admin.get(&format!("{}/look-alikes", sale.admin_path)).await.expect(200);
    assert!(
        groups(&report).is_empty()
            && report["incomplete"][0].as_str().unwrap().starts_with("not all cards of Stripe"),
        "{report}"
    );
}
