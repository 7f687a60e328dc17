use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{Setup, winners};

in_every_mode!(a_red_packets_shares_add_up_and_what_is_left_is_reported);

fn shares(orders: &[Value]) -> Vec<i64> {
    let live = orders.iter().filter(|order| order["status"] == "paid");
    live.map(|order| order["share"].as_i64().unwrap()).collect()
}

async fn a_red_packets_shares_add_up_and_what_is_left_is_reported(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let terms = json!({ "kind": "red_packet", "packet_total": 8_888, "stock": 30, "price": null, "currency": "CNY" });
    let sale = app.sale(terms).await;
    let first = app.buyer(0).win(&sale).await;
    let share = first["share"].as_i64().unwrap();
    let mail = app.mailbox.titled("You have opened a red packet").await;
    assert!(!mail["Text"].as_str().unwrap().contains("Total"));
    assert!(mail["Text"].as_str().unwrap().contains(&format!(
        "Your share: {}.{:02} CNY",
        share / 100,
        share % 100
    )));
    assert_eq!(
        app.audit(&sale).await["packet"],
        json!({ "claimed": share, "unclaimed": 8_888 - share })
    );
    assert_eq!(app.gateway(0).get(&sale.path).await.json.get("unclaimed"), None);
    app.set_stock(&sale, 8_890 - share).await.expect_problem(422, "invalid_request");

    // A refunded share goes back into the packet.
    app.act(&sale, &first, "refund", json!({})).await.expect(200);
    assert_eq!(winners(&app.crowd(&sale, 1..60).await), 30);
    assert_eq!(app.books(&sale).await, [0, 0, 30]);
    let shares = shares(&app.orders(&sale).await);
    assert_eq!(shares.iter().sum::<i64>(), 8_888);
    assert!(shares.iter().min() >= Some(&1) && shares.iter().max() > Some(&(8_888 / 30 + 30)));
    let ended = app.admin.post(&format!("{}/end", sale.admin_path), &json!({})).await.expect(200);
    assert_eq!(ended["unclaimed"], 0);

    app.execute(sql("UPDATE orders SET share = share + 1")).await;
    assert_eq!(app.audit(&sale).await["consistent"], false);
}
