//! What is no longer needed goes, and nothing else.

use seckill_platform::{clock::now_ms, database::sql};
use seckill_proto::{DeliveryState, Named};
use serde_json::json;

use crate::harness::{Setup, each, until};

in_every_mode!(old_deliveries_go_and_a_sale_that_is_over_can_still_be_paid);

async fn old_deliveries_go_and_a_sale_that_is_over_can_still_be_paid(setup: Setup) {
    let mut app = setup.start().await;
    let sale = app.sale(json!({})).await;
    app.gateway(0)
        .post("/accounts", &json!({ "email": "ann@example.com", "password": "long enough" }))
        .await
        .expect(201);
    app.all_delivered().await;
    // One by one, as a batch is kept or deleted whole.
    for buyer in 0..5 {
        app.buyer(buyer).win(&sale).await;
        app.all_delivered().await;
    }
    app.stop_all().await;

    let mut ages = [
        ("sent", 31),
        ("failed", 91),
        ("skipped", 31),
        ("failed", 89),
        ("pending", 91),
        ("sent", 29),
    ]
    .into_iter();
    app.edit_deliveries(|each| {
        let (state, days) = ages.next().unwrap();
        each.set_state(DeliveryState::from_name(state).unwrap());
        each.trying_since_ms = now_ms() - days * 86_400_000;
    })
    .await;
    app.execute(sql("UPDATE account_mails SET requested_at_ms = 1")).await;
    app.start_all().await;
    let states = async || each(&app.admin.get("/admin/deliveries").await.json["items"], "state");
    until("the old ones are gone", async || states().await == ["sent", "pending", "failed"]).await;
    until("the request is gone", async || {
        app.count(sql("SELECT COUNT(*) AS n FROM account_mails")).await == 0
    })
    .await;

    app.end_long_ago(&sale).await;
    app.make_overdue(&sale).await;
    until("all have expired", async || {
        each(&app.orders(&sale).await.into(), "status") == ["expired"; 5]
    })
    .await;
    assert_eq!(app.pay("late", &app.orders(&sale).await[0]).await["status"], "paid");
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
}

#[tokio::test]
async fn a_sales_keys_go_once_it_is_over_and_nothing_is_pending() {
    let app = Setup::servers().proxied().start().await;
    let (over, open) = (app.sale(json!({})).await, app.sale(json!({})).await);
    let keys = async |sale: &crate::harness::Sale| {
        app.servers().redis.run::<Vec<String>>(&["KEYS", &sale.key("*")]).await
    };
    app.buyer(0).win(&open).await;
    app.servers().proxies().rabbitmq.cut();
    app.buyer(0).buy(&over).await.expect(202);
    app.end_long_ago(&over).await;
    until("its keys are gone", async || keys(&over).await.is_empty()).await;
    assert_eq!(app.orders(&over).await.len(), 1);
    assert!(keys(&open).await.len() >= 3);
}
