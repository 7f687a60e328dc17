use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Setup, time_in};

in_every_mode!(a_reminder_comes_once_and_has_a_way_out, a_message_is_counted_tested_and_sent_once);

async fn a_reminder_comes_once_and_has_a_way_out(setup: Setup) {
    let app = setup.env("SECKILL_PUBLIC_URL", "https://shop.example.com").start().await;
    let sale = app.sale_in(86_400, json!({})).await;
    for buyer in [1, 2, 2, 3] {
        app.buyer(buyer).remind(&sale, Method::PUT).await.expect(200);
    }
    app.buyer(3).remind(&sale, Method::DELETE).await.expect(200);
    let is_wanted = async |buyer| {
        app.buyer(buyer).remind(&sale, Method::GET).await.expect(200)["wanted"] == true
    };
    assert!(is_wanted(2).await && !is_wanted(3).await);
    app.buyer_with(json!({ "sub": "no-mail" }))
        .remind(&sale, Method::PUT)
        .await
        .expect_problem(409, "no_email");
    let waiting = app.mailings(&sale).await.remove(0);
    assert_eq!(
        json!([waiting["kind"], waiting["recipients"], waiting["done"]]),
        json!(["reminder", 2, 0])
    );

    app.edit(&sale, json!({ "starts_at": time_in(600) })).await.expect(200);
    app.all_announced(&sale).await;
    for method in [Method::DELETE, Method::PUT] {
        app.buyer(2).remind(&sale, method).await.expect(200);
    }
    app.all_announced(&sale).await;
    assert_eq!(app.recipients_of("Starting soon: Sneaker").await, ["buyer-1", "buyer-2"]);

    let mail = app.mailbox.titled("Starting soon").await;
    assert!(
        app.mailbox
            .source(&mail)
            .await
            .contains("List-Unsubscribe-Post: List-Unsubscribe=One-Click")
    );
    let link = mail["ListUnsubscribe"]["Links"][0]
        .as_str()
        .unwrap()
        .replace("https://shop.example.com", "/");
    let open = async |method, link: &str| {
        Client::send(app.gateway(0).request(method, link).body("List-Unsubscribe=One-Click"))
            .await
            .status
    };
    assert_eq!(
        [open(Method::GET, &link).await, open(Method::POST, &format!("{link}x")).await],
        [200, 404]
    );
    assert!(is_wanted(1).await && is_wanted(2).await, "a scanner or a wrong key has unsubscribed");
    assert_eq!(open(Method::POST, &link).await, 200);
    assert!(is_wanted(1).await != is_wanted(2).await);

    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    app.buyer(4).remind(&sale, Method::PUT).await.expect_problem(409, "started");
}

async fn a_message_is_counted_tested_and_sent_once(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 501, "waiting_list": true, "send_mail": false })).await;
    let gone = app.buyer(1000).win(&sale).await;
    app.buyer(1000).cancel(&sale, &gone).await.expect(200);
    app.books(&sale).await;
    // More than one page of the job's.
    app.crowd(&sale, 1..502).await;
    app.books(&sale).await;
    for buyer in [700, 701] {
        app.buyer(buyer).enter(&sale).await.expect(201);
    }
    let write = async |mut message: Value| {
        for (field, text) in [
            ("audience", "buyers"),
            ("subject", "Doors"),
            ("text", "At <b>7</b>.\n\nBring a coat."),
        ] {
            message.as_object_mut().unwrap().entry(field).or_insert(json!(text));
        }
        app.manage(&sale, "messages", message).await
    };

    assert_eq!(write(json!({ "dry_run": true })).await.expect(200)["recipients"], 501);
    write(json!({ "subject": "A\r\nBcc: x@example.com" }))
        .await
        .expect_problem(422, "invalid_request");
    write(json!({ "test_to": "nobody" })).await.expect_problem(422, "invalid_request");
    write(json!({ "test_to": "me@example.com" })).await.expect(202);
    app.all_announced(&sale).await;
    assert_eq!(app.mailbox.recipients().await, ["me@example.com"]);
    assert!(
        app.mailbox.titled("[Test] Doors").await["HTML"]
            .as_str()
            .unwrap()
            .contains("At &#60;b&#62;7")
    );
    app.mailbox.empty().await;

    for _ in 0..2 {
        write(json!({ "reference": "doors" })).await.expect(202);
    }
    write(json!({ "reference": "doors", "text": "At 8." }))
        .await
        .expect_problem(409, "reference_taken");
    write(json!({ "audience": "waiting_list", "subject": "Hope" })).await.expect(202);
    let done: Vec<_> =
        app.all_announced(&sale).await.iter().map(|each| each["done"].clone()).collect();
    assert_eq!(done, [2, 501, 1]);
    let mut buyers: Vec<_> = (1..502).map(|number| format!("buyer-{number}")).collect();
    buyers.sort();
    assert_eq!(app.recipients_of("Doors").await, buyers);
    assert_eq!(app.recipients_of("Hope").await, ["buyer-700", "buyer-701"]);
}
