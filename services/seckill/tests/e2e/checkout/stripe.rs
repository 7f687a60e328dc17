use futures_util::future::join_all;
use seckill_platform::database::sql;
use serde_json::json;

use super::is_paid_back;
use crate::harness::{Setup, StandIn, until};

in_every_mode!(a_late_payment_for_units_that_have_gone_goes_back_by_itself);

async fn a_late_payment_for_units_that_have_gone_goes_back_by_itself(setup: Setup) {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(setup).await;
    let sale = app.sale(json!({ "stock": 1 })).await;
    let order = app.buyer(0).win(&sale).await;
    let link = app.buyer(0).link_to(&stripe, &sale, &order).await;
    app.make_overdue(&sale).await;
    app.order_once(&sale, &order, |order| order["status"] == "expired").await;
    assert_eq!(app.books(&sale).await, [1, 0, 0]);
    app.buyer(1).win(&sale).await;

    stripe.submit(&format!("{link}?late=1")).await.unwrap();
    assert_eq!(app.order_once(&sale, &order, is_paid_back).await["status"], "expired");
    assert_eq!(stripe.money_of(&order).await, [1999, 1999]);
}

#[tokio::test]
async fn a_delayed_payment_counts_only_once_it_has_come() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::standalone()).await;
    let sale = app.sale(json!({})).await;
    for (number, outcome) in ["succeeded", "requires_payment_method"].into_iter().enumerate() {
        let (buyer, order) = (app.buyer(number), app.buyer(number).win(&sale).await);
        let link = buyer.link_to(&stripe, &sale, &order).await;
        stripe.submit(&format!("{link}?delayed=1")).await.unwrap();
        let answer = async || buyer.begin_payment(&sale, &order, json!({})).await.json;
        until("it is on its way", async || answer().await["code"] == "payment_pending").await;

        let payment = stripe.sessions_of(&order).await[0]["payment_id"].take();
        stripe.dashboard(&format!("status/{}?to={outcome}", payment.as_str().unwrap())).await;
        if outcome == "succeeded" {
            buyer.reaches(&sale, &order, "paid").await;
        } else {
            until("the buyer can try again", async || {
                answer().await["payment_url"].as_str().is_some_and(|new| new != link)
            })
            .await;
        }
    }
    assert_eq!(app.books(&sale).await, [8, 1, 1]);
}

#[tokio::test]
async fn a_pending_refund_and_a_dispute_are_followed_to_their_end() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::standalone()).await;
    let sale = app.sale(json!({})).await;
    let (refunded, disputed) =
        (stripe.sell(&app, &sale, 0).await, stripe.sell(&app, &sale, 1).await);

    let payment = disputed["payments"][0]["id"].as_str().unwrap();
    let dispute = stripe.dashboard(&format!("dispute/{payment}")).await;
    let open =
        app.order_once(&sale, &disputed, |order| order["disputes"][0]["state"] == "open").await;
    assert_eq!(open["status"], "paid");
    stripe.misbehave(json!({ "lost_notifications": 1, "refunds": "forbid" })).await;
    assert_eq!(
        app.count(sql("SELECT COUNT(*) AS n FROM provider_tasks")).await,
        1,
        "it is watched"
    );
    stripe.dashboard(&format!("status/{}?to=lost", dispute["id"].as_str().unwrap())).await;
    assert_eq!(app.order_once(&sale, &disputed, is_paid_back).await["status"], "refunded");

    app.act(&sale, &refunded, "refund", json!({})).await.expect(200);
    app.order_once(&sale, &refunded, |order| order["transfers"][0]["state"] == "failed").await;
    stripe.misbehave(json!({ "refunds": "pend", "lost_notifications": 1 })).await;
    app.act(&sale, &refunded, "retry-refund", json!({})).await.expect(200);
    let pending =
        app.order_once(&sale, &refunded, |order| order["transfers"][1]["state"] == "pending").await;
    app.act(&sale, &refunded, "mark-refunded", json!({}))
        .await
        .expect_problem(409, "refund_under_way");
    stripe
        .dashboard(&format!(
            "status/{}?to=succeeded",
            pending["transfers"][1]["id"].as_str().unwrap()
        ))
        .await;
    app.order_once(&sale, &refunded, is_paid_back).await;
    assert_eq!(
        [stripe.money_of(&refunded).await, stripe.money_of(&disputed).await],
        [[1999; 2]; 2]
    );
}

#[tokio::test]
async fn each_currency_is_sent_in_the_unit_that_stripe_counts_in() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::standalone()).await;
    for (currency, price, at_stripe) in
        [("JPY", 500, 500), ("ISK", 500, 50_000), ("MGA", 500_000, 5000), ("KWD", 1230, 1230)]
    {
        let sale = app.sale(json!({ "currency": currency, "price": price })).await;
        let order = stripe.sell(&app, &sale, 0).await;
        app.act(&sale, &order, "refund", json!({})).await.expect(200);
        assert_eq!(app.order_once(&sale, &order, is_paid_back).await["refunded_amount"], price);
        assert_eq!(stripe.money_of(&order).await, [at_stripe; 2], "{currency}");
    }
}

#[tokio::test]
async fn events_about_another_shop_on_the_account_are_acknowledged() {
    let stripe = StandIn::stripe().await;
    let (other, ours) =
        (stripe.add_to(Setup::standalone()).start().await, stripe.serve(Setup::standalone()).await);
    let sale = other.sale(json!({})).await;
    let order = other.buyer(0).win(&sale).await;
    stripe.pay(&other.buyer(0).link_to(&stripe, &sale, &order).await).await.unwrap();
    let payment = stripe.sessions_of(&order).await[0]["payment_id"].take();
    stripe.dashboard(&format!("refund/{}?amount=100", payment.as_str().unwrap())).await;

    until("all four are acknowledged", async || {
        stripe.books().await["counts"]["acknowledged"] == 4
    })
    .await;
    assert_eq!(ours.admin.get("/admin/orders").await.expect(200)["items"], json!([]));
}

#[tokio::test]
async fn a_crowd_keeps_to_the_rate_limit() {
    let stripe = StandIn::stripe().await;
    // Half of the stand-in's limit, since calls that a busy machine holds up arrive together.
    let app = stripe.serve(Setup::standalone().env("SECKILL_PROVIDER_CALLS_PER_SEC", "12")).await;
    let sale = app.sale(json!({ "stock": 80 })).await;
    let orders = app.crowd(&sale, 0..80).await;
    app.books(&sale).await;
    let links = orders
        .iter()
        .enumerate()
        .map(async |(buyer, order)| app.buyer(buyer).link_to(&stripe, &sale, &order.json).await);
    join_all(links).await;

    let books = stripe.books().await;
    assert_eq!(books["sessions"].as_array().unwrap().len(), 80);
    assert!(books["counts"]["over_limit"].as_i64() < Some(10), "{}", books["counts"]);
}
