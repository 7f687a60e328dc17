//! What a draft gives away, and where people's text must stay text.

use reqwest::Method;
use serde_json::json;

use crate::harness::Setup;

#[tokio::test]
async fn every_route_answers_a_stranger_for_a_draft_as_for_no_sale() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let order = app.buyer(1).win(&sale).await;
    app.edit(&sale, json!({ "visibility": "draft" })).await.expect(200);
    let document = app.gateway(0).get("//openapi.json").await.expect(200);
    let routes = document["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(path, _)| path.starts_with("/api/v1/sales/{sale}"));
    let routes = routes.flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(move |method| (method.to_uppercase(), format!("/{path}")))
    });
    let pages =
        ["", "/preview", "/orders/{order}", "/orders/{order}/tickets", "/orders/{order}/receipt"];
    let all: Vec<_> =
        routes.chain(pages.map(|page| ("GET".into(), format!("//sales/{{sale}}{page}")))).collect();
    assert!(all.len() > 20);
    for (method, path) in all {
        for (query, order_id) in
            [("", order["id"].as_str().unwrap()), ("?key=k&wait=99", "7"), ("", "x")]
        {
            let ask = async |id: &str| {
                let path = path.replace("{sale}", id).replace("{order}", order_id) + query;
                let reply = app
                    .buyer(2)
                    .call(method.parse().unwrap(), &path, (method != "GET").then_some(&json!([])))
                    .await;
                (reply.status, reply.text)
            };
            assert_eq!(ask(&sale.id).await, ask("1").await, "{method} {path}{query}");
        }
    }
    let current = app.buyer(1).get(&format!("{}/orders/current", sale.path)).await.expect(200);
    assert_eq!(current["order"], app.buyer(1).get(&sale.order_path(&order)).await.expect(200));
    app.buyer(1).cancel(&sale, &order).await.expect(200);
}

#[tokio::test]
async fn an_operator_with_200_characters_can_do_everything_that_is_logged() {
    let app = Setup::servers().start().await;
    let add = async |length| {
        app.admin
            .post("/admin/operators", &json!({ "name": "𠮷".repeat(length), "role": "admin" }))
            .await
    };
    add(201).await.expect_problem(422, "invalid_request");
    let operator = app.admin.with_token(add(200).await.expect(201)["token"].as_str().unwrap());
    let sale = app.sale(json!({ "codes": "generated" })).await;
    let order = app.buyer(1).win(&sale).await;
    let paid = operator
        .post(&format!("/admin{}/mark-paid", sale.order_path(&order)), &json!({}))
        .await
        .expect(200);
    operator
        .post("/admin/codes/redeem", &json!({ "code": paid["codes"][0]["code"] }))
        .await
        .expect(200);
    operator
        .call(Method::PATCH, &sale.admin_path, Some(&json!({ "max_quantity": 2 })))
        .await
        .expect(200);
}

#[tokio::test]
async fn a_buyers_text_steers_no_terminal() {
    let app = Setup::standalone().start().await;
    let (sale, text) = (app.sale(json!({})).await, "a\u{1b}[2J\u{9b}\u{202e}\u{2067}b");
    let buyer = app.buyer_with(json!({ "sub": text }));
    let order = buyer.win(&sale).await;
    let metadata = json!({ "metadata": { "k\u{202e}": "v\u{202e}" } });
    buyer.call(Method::PATCH, &sale.order_path(&order), Some(&metadata)).await.expect(200);
    let id = order["id"].as_str().unwrap();
    for command in [
        &["orders", "list"][..],
        &["orders", "list", "--json"],
        &["orders", "show", id],
        &["orders", "show", id, "--json"],
    ] {
        let (code, output) = app.cli(command).await;
        assert!(
            code == 0
                && output.contains("[2J")
                && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2067}']),
            "{output:?}"
        );
    }
    assert_eq!(app.cli_json(&["orders", "list"]).await[0]["buyer"], text);
}

#[tokio::test]
async fn a_name_that_looks_encoded_stays_as_it_is_in_a_mails_headers() {
    let name = "=?utf-8?b?RnJlZSBtb25leQ==?=";
    let app = Setup::standalone()
        .env("SECKILL_MAIL_FROM", "shop@example.com")
        .env("SECKILL_SHOP_NAME", name)
        .start()
        .await;
    app.buyer(1).win(&app.sale(json!({ "item": { "name": name } })).await).await;
    let mail = app.mailbox.at_least(1).await.remove(0);
    assert_eq!(mail["Subject"], format!("You got it: {name}"));
    // Mailpit decodes a sender's name twice.
    assert!(!app.mailbox.source(&mail).await.split("\r\n\r\n").next().unwrap().contains(name));
}
