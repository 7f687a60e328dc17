use std::collections::BTreeSet;

use seckill_platform::clock::now_ms;
use seckill_proto::{Delivery, DeliveryState};
use serde_json::{Value, json};

use crate::harness::{Mailbox, Proxy, Receiver, Setup, each, eventually, report, until};

in_every_mode!(
    every_event_is_sent_with_the_order_as_it_then_was,
    a_redirect_is_not_followed_and_an_operator_can_send_again,
    after_an_hour_without_mail_server_and_receiver_everything_arrives_once,
    the_log_is_paged_and_resent_across_batches,
);

async fn every_event_is_sent_with_the_order_as_it_then_was(setup: Setup) {
    let receiver = Receiver::start().await;
    let app = setup.two_of_each().webhooks_to(&receiver.url).start().await;
    let sale = app.sale(json!({ "sku": "SN-1" })).await;
    // Held back until all has happened.
    receiver.answer_with(500);
    let [shipped, cancelled, lapsed] = [
        app.buyer(0).win(&sale).await,
        app.buyer(1).win(&sale).await,
        app.buyer(2).win(&sale).await,
    ];
    app.mailbox.at_least(3).await;
    app.pay("pay-1", &shipped).await;
    app.mailbox.at_least(4).await;
    app.act(&sale, &shipped, "fulfil", json!({})).await.expect(200);
    let refunded = app.act(&sale, &shipped, "refund", json!({})).await.expect(200);
    app.buyer(1).cancel(&sale, &cancelled).await.expect(200);
    app.gateway(0).callback(&report("payment", "pay-2", &cancelled)).await.expect(200);
    app.make_overdue(&sale).await;
    app.buyer(2).reaches(&sale, &lapsed, "expired").await;
    let free = app.buyer(3).win(&app.sale(json!({ "price": 0 })).await).await;
    receiver.answer_with(200);
    app.all_delivered().await;

    let taken = receiver.taken();
    let told = |order: &Value| {
        let events = taken.iter().filter(|event| event["data"]["id"] == order["id"]);
        let describe = |event: &Value| {
            let data = &event["data"];
            format!(
                "{} {} {} {}",
                data["version"], event["type"], data["status"], data["refund_due"]
            )
            .replace('"', "")
        };
        events.map(describe).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    let created = "1 order.created unpaid 0";
    let expected = [
        created,
        "2 order.paid paid 0",
        "3 order.fulfilled fulfilled 0",
        "4 order.refund_due refunded 1999",
        "4 order.refunded refunded 1999",
    ];
    assert_eq!(told(&shipped), expected);
    assert_eq!(
        told(&cancelled),
        [created, "2 order.cancelled cancelled 0", "3 order.refund_due cancelled 1999"]
    );
    assert_eq!(told(&lapsed), [created, "2 order.expired expired 0"]);
    assert_eq!(told(&free), ["1 order.created paid 0", "1 order.paid paid 0"]);
    assert_eq!(
        (taken.len(), each(&json!(taken), "id").into_iter().collect::<BTreeSet<_>>().len()),
        (12, 12)
    );
    assert_eq!(
        taken.iter().find(|event| event["type"] == "order.refunded").unwrap()["data"],
        refunded
    );

    let won = "You got it: Sneaker";
    let mails = [
        "Payment received: Sneaker",
        won,
        won,
        won,
        won,
        "Your order has expired: Sneaker",
        "Your order is refunded: Sneaker",
    ];
    assert_eq!(app.mailbox.subjects().await, mails);
}

async fn a_redirect_is_not_followed_and_an_operator_can_send_again(setup: Setup) {
    let receiver = Receiver::start().await;
    let app = setup.webhooks_to(&receiver.url).start().await;
    let sale = app.sale(json!({})).await;
    receiver.answer_with(307);
    app.buyer(0).win(&sale).await;
    let in_state = async |state: &str| {
        app.cli_json(&["deliveries", "list", "--sale", &sale.id, "--state", state]).await
    };
    until("the redirect counts as a failure", async || {
        in_state("pending").await.to_string().contains("answered 307")
    })
    .await;

    // Three days later.
    app.edit_deliveries(|each| each.trying_since_ms -= 259_200_000).await;
    let failed =
        eventually("it has failed", async || in_state("failed").await.get(0).cloned()).await;
    assert_eq!([&failed["channel"], &failed["event"]], ["webhook", "created"]);
    let resend = async |delivery: &Value| {
        app.cli_json(&["deliveries", "resend", delivery["id"].as_str().unwrap()]).await;
        app.all_delivered().await;
    };
    receiver.answer_with(410);
    resend(&failed).await;
    assert_eq!(in_state("failed").await[0]["last_error"], "the webhook receiver answered 410");

    receiver.answer_with(200);
    resend(&in_state("sent").await[0]).await;
    resend(&failed).await;
    resend(&failed).await;
    let (hooks, mails) = (receiver.taken(), app.mailbox.all().await);
    assert!(hooks.len() == 2 && hooks[0] == hooks[1]);
    assert!(mails.len() == 2 && mails[0]["MessageID"] == mails[1]["MessageID"]);
    app.admin
        .post("/admin/deliveries/999/resend", &json!({}))
        .await
        .expect_problem(404, "not_found");
}

async fn after_an_hour_without_mail_server_and_receiver_everything_arrives_once(setup: Setup) {
    let (receiver, mailbox) = (Receiver::start().await, Mailbox::start(&[]).await);
    let (http, smtp) = (Proxy::to(&receiver.url).await, Proxy::to(&mailbox.url()).await);
    http.cut();
    smtp.cut();
    let app = setup
        .two_of_each()
        .mailbox(mailbox)
        .env("SECKILL_SMTP_URL", &smtp.url)
        .webhooks_to(&http.url)
        .start()
        .await;
    let (sale, down_since_ms) = (app.sale(json!({ "stock": 30 })).await, now_ms());
    for (number, reply) in app.crowd(&sale, 0..30).await.iter().enumerate() {
        app.pay(&format!("pay-{number}"), &reply.json).await;
    }
    let pending = async |holds: &dyn Fn(&Delivery) -> bool| {
        app.count_deliveries(|each| each.state() == DeliveryState::Pending && holds(each)).await
    };
    until("each was tried twice", async || pending(&|each| each.attempts >= 2).await == 120).await;

    // An hour later, the waits have grown from a second to ten minutes and more.
    app.edit_deliveries(|each| each.trying_since_ms -= 3_600_000).await;
    let in_ten_minutes = now_ms() + 600_000;
    until("each is put off", async || {
        pending(&|each| each.due_at_ms >= Some(in_ten_minutes)).await == 120
    })
    .await;
    assert_eq!(pending(&|each| each.attempts <= 1 + (now_ms() - down_since_ms) / 1000).await, 120);

    let health = app.admin.get("/admin/health").await.expect(200);
    for name in ["Mail server", "Webhook receiver"] {
        let part =
            health["parts"].as_array().unwrap().iter().find(|part| part["name"] == name).unwrap();
        let detail = part["detail"].as_str().unwrap();
        assert!(
            part["state"] != "up" && detail.starts_with("60 waiting, the oldest for 6"),
            "{part}"
        );
    }
    let service = app.service("notification");
    until("the alarm's figure is there", async || {
        service.metric("webhook_oldest_waiting_seconds").await >= 3600.0
    })
    .await;
    assert!(!service.process.output().contains("delivery is available"));

    http.mend();
    smtp.mend();
    assert_eq!(app.cli_json(&["deliveries", "resend", "--state", "pending"]).await["changed"], 120);
    app.all_delivered().await;
    for (list, id) in [(receiver.taken(), "id"), (app.mailbox.all().await, "MessageID")] {
        assert_eq!(
            (list.len(), each(&json!(list), id).into_iter().collect::<BTreeSet<_>>().len()),
            (60, 60)
        );
    }
}

async fn the_log_is_paged_and_resent_across_batches(setup: Setup) {
    let receiver = Receiver::start().await;
    receiver.answer_with(410);
    let app = setup.webhooks_to(&receiver.url).start().await;
    let terms = json!({ "stock": 300, "send_mail": false });
    let (sale, other) = (app.sale(terms.clone()).await, app.sale(terms).await);
    let replies = app.crowd(&sale, 0..300).await;
    app.buyer(0).win(&other).await;
    app.books(&sale).await;
    app.all_delivered().await;

    let (mut ids, mut after) = (Vec::new(), String::new());
    loop {
        let page = app
            .admin
            .get(&format!("/admin/deliveries?state=failed&limit=70{after}"))
            .await
            .expect(200);
        ids.extend(each(&page["items"], "id").iter().map(|id| id.parse::<i64>().unwrap()));
        let Some(next) = page["next"].as_str() else { break };
        after = format!("&after={next}");
    }
    assert!(ids.len() == 301 && ids.is_sorted_by(|newer, older| newer > older), "{ids:?}");
    let order_id = replies[7].json["id"].as_str().unwrap();
    assert_eq!(
        each(&app.cli_json(&["deliveries", "list", "--order", order_id]).await, "order_id"),
        [order_id]
    );

    receiver.answer_with(200);
    let resend = async |request| app.admin.post("/admin/deliveries/resend", &request).await;
    resend(json!({ "state": "sent" })).await.expect_problem(422, "invalid_request");
    resend(json!({ "state": "failed", "channel": "fax" }))
        .await
        .expect_problem(422, "invalid_request");
    resend(json!({ "state": "failed", "sale_id": "1" })).await.expect_problem(404, "not_found");
    assert_eq!(
        resend(json!({ "state": "failed", "channel": "mail" })).await.expect(200)["changed"],
        0
    );
    assert_eq!(
        resend(json!({ "state": "failed", "sale_id": sale.id })).await.expect(200)["changed"],
        300
    );
    app.all_delivered().await;
    assert_eq!(receiver.taken().len(), 300);
    let counts = app.admin.get(&format!("{}/delivery-counts", sale.admin_path)).await.expect(200);
    assert_eq!(
        counts["items"],
        json!([{ "channel": "webhook", "event": "created", "state": "sent", "count": 300 }])
    );
}
