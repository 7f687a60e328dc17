use serde_json::json;

use super::sizes;
use crate::harness::{Receiver, Setup, each};

in_every_mode!(an_exchange_moves_the_units_and_keeps_the_amount);

async fn an_exchange_moves_the_units_and_keeps_the_amount(setup: Setup) {
    let receiver = Receiver::start().await;
    let app = setup.webhooks_to(&receiver.url).start().await;
    let mut variants = sizes([1, 1]);
    variants[1]["price"] = json!(5000);
    let sale = app.sale(json!({ "variants": variants })).await;
    let order = app.buyer(1).win_size(&sale, 0).await;
    let exchange = async |variant: &str| {
        app.act(&sale, &order, "exchange", json!({ "variant_id": variant })).await
    };
    app.pay("p", &order).await;

    for _ in 0..2 {
        let new = exchange(sale.variant(1)).await.expect(200);
        assert_eq!(
            json!([new["variant_name"], new["amount"], new["status"]]),
            json!(["43", 1999, "paid"])
        );
    }
    exchange("7").await.expect_problem(422, "invalid_request");
    assert_eq!(app.books(&sale).await, [1, 0, 1]);
    let other = app.buyer(2).win_size(&sale, 0).await;
    exchange(sale.variant(0)).await.expect_problem(409, "sold_out");

    // A pair that was sent does not come back into the stock by itself.
    app.buyer(2).cancel(&sale, &other).await.expect(200);
    app.act(&sale, &order, "fulfil", json!({})).await.expect(200);
    assert_eq!(exchange(sale.variant(0)).await.expect(200)["status"], "paid");
    assert_eq!(app.books(&sale).await, [0, 0, 1]);
    let cancelled = app.act(&sale, &other, "exchange", json!({ "variant_id": sale.variant(1) }));
    cancelled.await.expect_problem(409, "wrong_status");

    app.all_delivered().await;
    assert_eq!(app.recipients_of("Your order has been exchanged").await, ["buyer-1"; 2]);
    let types = each(&json!(receiver.taken()), "type");
    assert_eq!(types.iter().filter(|kind| *kind == "order.exchanged").count(), 2, "{types:?}");
}

#[tokio::test]
async fn an_exchange_does_not_take_a_unit_that_is_promised_and_not_yet_committed() {
    let app = Setup::servers().proxied().start().await;
    let sale = app.sale(json!({ "variants": sizes([1, 1]) })).await;
    let order = app.buyer(1).win_size(&sale, 0).await;
    let wish = json!({ "variant_id": sale.variant(1) });

    app.servers().proxies().rabbitmq.cut();
    let promised = app.buyer(2).buy_with(&sale, wish.clone()).await.expect(202);
    app.act(&sale, &order, "exchange", wish).await.expect_problem(409, "sold_out");
    app.servers().proxies().rabbitmq.mend();
    assert_eq!(app.buyer(2).settled(&sale, &promised).await["status"], "unpaid");
    assert_eq!(app.books(&sale).await, [0, 2, 0]);
}
