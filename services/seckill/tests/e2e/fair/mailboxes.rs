//! One order for each person: mailboxes, invitations and block lists.

use futures_util::future::join_all;
use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{App, Client, Setup, count_outcomes, until};

in_every_mode!(
    spellings_of_one_mailbox_get_one_order_in_a_race,
    one_invitation_admits_one_buyer,
    a_block_holds_for_every_spelling,
    the_shops_block_list_holds_in_every_sale_and_in_a_draw,
);

fn buyer(app: &App, number: usize, email: &str) -> Client {
    app.buyer_with(json!({ "sub": format!("b{number}"), "email": email }))
        .at(app.gateway(number % 2))
}

fn one_each() -> Value {
    json!({ "stock": 100, "eligibility": { "one_per_mailbox": true } })
}

async fn spellings_of_one_mailbox_get_one_order_in_a_race(setup: Setup) {
    let mut app = setup.two_of_each().start().await;
    let sale = app.sale(one_each()).await;
    app.spread(&sale).await;
    let spellings = [
        "ann#@gmail.com",
        "A.nn#@gmail.com",
        "ann#+1@gmail.com",
        "a.n.n#+x@googlemail.com",
        "ANN#@GMAIL.COM",
    ];
    let crowd: Vec<_> = (0..50)
        .map(|at| buyer(&app, at, &spellings[at % 5].replace('#', &(at / 5).to_string())))
        .collect();
    let replies = join_all(crowd.iter().map(|buyer| buyer.buy(&sale))).await;
    let refused =
        replies.iter().filter(|it| it.status == 403 && it.json["code"] == "mailbox_taken").count();
    assert_eq!(
        (crate::harness::winners(&replies), refused),
        (10, 40),
        "{:?}",
        count_outcomes(&replies)
    );

    let first = replies.iter().position(|reply| reply.status != 403).unwrap();
    let order = crowd[first].settled(&sale, &replies[first].json).await;
    crowd[first].cancel(&sale, &order).await.expect(200);
    crowd[first].win(&sale).await;
    buyer(&app, 50, "a.nn0@example.com").win(&sale).await;
    buyer(&app, 51, "ann0@example.com").win(&sale).await;
    app.buyer_with(json!({ "sub": "no address" })).win(&sale).await;
    app.restart_all().await;
    buyer(&app, 52, "ann1+later@gmail.com").buy(&sale).await.expect_problem(403, "mailbox_taken");
    assert_eq!(app.books(&sale).await, [87, 13, 0]);
}

#[tokio::test]
async fn a_mailbox_that_redis_has_lost_is_still_taken() {
    let app = Setup::servers().start().await;
    let (sale, redis) = (app.sale(one_each()).await, &app.servers().redis);
    buyer(&app, 0, "ann@example.com").win(&sale).await;
    redis.run::<()>(&["DEL", &sale.key("mailboxes")]).await;
    buyer(&app, 2, "ann+1@example.com").buy(&sale).await.expect_problem(403, "mailbox_taken");

    // As after a failover to a replica that was behind.
    redis.run::<()>(&["DEL", &sale.key("mailboxes")]).await;
    redis.run::<()>(&["HSET", &sale.key("mailboxes"), "", ""]).await;
    let second = buyer(&app, 2, "ann+1@example.com");
    let order = second.settled(&sale, &second.buy(&sale).await.json).await;
    assert_eq!(json!([order["status"], order["reason"]]), json!(["rejected", "mailbox_taken"]));
    assert_eq!(app.books(&sale).await, [99, 1, 0]);

    let raffle =
        app.sale(json!({ "kind": "raffle", "eligibility": { "one_per_mailbox": true } })).await;
    buyer(&app, 0, "ann@example.com").enter(&raffle).await.expect(201);
    redis.run::<()>(&["DEL", &raffle.key("mailboxes")]).await;
    redis.run::<()>(&["HSET", &raffle.key("mailboxes"), "", ""]).await;
    second.enter(&raffle).await.expect_problem(403, "mailbox_taken");
}

#[tokio::test]
async fn switching_it_on_counts_the_orders_and_entries_so_far() {
    let app = Setup::servers().start().await;
    let (sale, raffle) =
        (app.sale(json!({ "stock": 3000 })).await, app.sale(json!({ "kind": "raffle" })).await);
    let ann = |number: usize| buyer(&app, 2 * number, &format!("ann+{number}@example.com"));
    let orders = [ann(0).win(&sale).await, ann(1).win(&sale).await];
    ann(0).enter(&raffle).await.expect(201);
    app.add_entries(&raffle, 1..2501).await;
    for sale in [&sale, &raffle] {
        app.cli_json(&["sale", "edit", &sale.id, "--one-per-mailbox"]).await;
    }
    assert_eq!(ann(1).buy(&sale).await.json["id"], orders[1]["id"]);
    ann(2).buy(&sale).await.expect_problem(403, "mailbox_taken");
    ann(2).enter(&raffle).await.expect_problem(403, "mailbox_taken");
    for number in (1..2501).step_by(250) {
        buyer(&app, 100, &format!("buyer-{number}+1@example.com"))
            .enter(&raffle)
            .await
            .expect_problem(403, "mailbox_taken");
    }

    let room = app.sale(json!({ "waiting_room": {}, "starts_at": crate::harness::time_in(600), "eligibility": { "one_per_mailbox": true } })).await;
    ann(0).ask_for_pass(&room, json!({})).await.expect(202);
    ann(1).ask_for_pass(&room, json!({})).await.expect_problem(403, "mailbox_taken");
}

async fn one_invitation_admits_one_buyer(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let presale = json!({ "starts_at": crate::harness::time_in(600), "presale": { "starts_at": crate::harness::time_in(-60) } });
    for terms in [json!({ "eligibility": { "invited": true } }), presale] {
        let sale = app.sale(terms).await;
        app.upload(&sale, "invited", "ann@example.com\nann+son@example.com").await.expect(200);
        app.spread(&sale).await;
        let crowd: Vec<_> = (0..6).map(|number| buyer(&app, number, "Ann@example.com")).collect();
        let replies =
            join_all(crowd.iter().map(|buyer| buyer.ask_for_pass(&sale, json!({})))).await;
        assert_eq!(replies.iter().filter(|reply| reply.json["code"] == "not_invited").count(), 5);
        crowd[replies.iter().position(|reply| reply.status == 201).unwrap()].win(&sale).await;
        buyer(&app, 6, "ann+son@example.com").win(&sale).await;
    }
}

async fn a_block_holds_for_every_spelling(setup: Setup) {
    let app = setup.start().await;
    let (sale, ann) = (app.sale(json!({})).await, buyer(&app, 0, "annsmith+1@googlemail.com"));
    let pass = ann.pass(&sale).await;
    app.upload(&sale, "blocked", "Ann.Smith@gmail.com").await.expect(200);
    ann.order(&sale, json!({ "pass": pass })).await.expect_problem(403, "blocked");
    assert_eq!(
        app.cli_json(&["lists", "show", &sale.id, "blocked"]).await,
        json!(["ann.smith@gmail.com"])
    );

    // As release 0.1.0 has written it.
    app.execute(sql("UPDATE list_members SET mailbox = NULL")).await;
    until("the block has its mailbox", async || {
        ann.ask_for_pass(&sale, json!({})).await.status == 403
    })
    .await;
    assert_eq!(
        app.upload(&sale, "blocked/remove", "annsmith@gmail.com").await.expect(200)["size"],
        0
    );
    ann.win(&sale).await;
}

async fn the_shops_block_list_holds_in_every_sale_and_in_a_draw(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (sale, bought, raffle) = (
        app.sale(json!({})).await,
        app.sale(json!({})).await,
        app.sale(json!({ "kind": "raffle" })).await,
    );
    let ann = buyer(&app, 1, "ann+1@example.com");
    let (pass, order) = (ann.pass(&sale).await, ann.win(&bought).await);
    ann.enter(&raffle).await.expect(201);
    let upload = async |action: &str, file: String| {
        let path = format!("/admin/shop/lists/blocked{action}");
        Client::send(app.admin.request(Method::POST, &path).body(file)).await.expect(200)["size"]
            .take()
    };
    let many = (0..20_000).map(|number| format!("bot-{number}@example.com\n")).collect::<String>();
    assert_eq!(upload("", format!("{many}ann@example.com\nb2\n")).await, 20_002);
    until("the other gateway knows", async || {
        ann.ask_for_pass(&sale, json!({})).await.status == 403
    })
    .await;
    ann.order(&sale, json!({ "pass": pass })).await.expect_problem(403, "blocked");
    buyer(&app, 2, "bo@example.com")
        .ask_for_pass(&raffle, json!({}))
        .await
        .expect_problem(403, "blocked");
    assert_eq!(ann.buy(&bought).await.json["id"], order["id"]);
    app.draw(&raffle).await;
    assert_eq!(app.orders(&raffle).await, Vec::<Value>::new());

    assert_eq!(upload("/remove", format!("{many}ann+2@example.com")).await, 1);
    assert_eq!(app.cli_json(&["lists", "show", "shop", "blocked"]).await, json!(["b2"]));
    ann.at(app.gateway(0)).win(&sale).await;
}
