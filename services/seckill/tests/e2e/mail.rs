use seckill_proto::{DeliveryState, Named};
use serde_json::json;

use crate::harness::{App, Mailbox, Proxy, Setup, certificates, until};

in_every_mode!(
    a_mail_sent_again_has_the_same_message_id,
    no_mail_goes_out_without_an_address_or_when_the_sale_says_so,
    a_permanent_refusal_is_not_retried_and_holds_up_nobody,
    a_temporary_refusal_is_retried,
    a_mail_that_has_waited_says_only_what_is_still_true,
    purchases_go_on_while_the_mail_server_hangs_or_is_away,
);

async fn deliveries(app: &App, state: &str, attempts: i64) -> usize {
    app.count_deliveries(|each| each.state().name() == state && each.attempts >= attempts).await
}

#[tokio::test]
async fn a_winner_gets_html_and_text_in_which_names_stay_text() {
    let app = Setup::standalone().start().await;
    let item =
        app.admin.post("/admin/items", &json!({ "name": "<b>球鞋</b> & Co" })).await.expect(201);
    let variants = json!([{ "name": "EU 42", "price": 1999, "stock": 1 }]);
    let sale = app
        .sale(json!({ "item_id": item["id"], "variants": variants, "time_zone": "Asia/Shanghai" }))
        .await;
    let order = app.buyer(0).win(&sale).await;

    let mail = app.mailbox.open(&app.mailbox.at_least(1).await[0]).await;
    assert_eq!(mail["Subject"], "You got it: <b>球鞋</b> & Co");
    assert_eq!(mail["From"], json!({ "Name": "Test Shop", "Address": "shop@example.com" }));
    let pay_by = chrono::DateTime::parse_from_rfc3339(order["pay_by"].as_str().unwrap()).unwrap();
    let local_time = (pay_by + chrono::TimeDelta::hours(8)).format("%Y-%m-%d %H:%M:%S").to_string();
    let steady = |part: &str| {
        let text = mail[part].as_str().unwrap().replace('\r', "");
        text.replace(order["id"].as_str().unwrap(), "[order]").replace(&local_time, "[local time]")
    };
    insta::assert_snapshot!("won_text", steady("Text"));
    insta::assert_snapshot!("won_html", steady("HTML"));
}

#[tokio::test]
async fn a_chinese_buyer_gets_chinese_mail_with_a_link() {
    let app = Setup::servers().env("SECKILL_PUBLIC_URL", "https://sale.example").start().await;
    let sale = app.sale(json!({ "currency": "CNY", "time_zone": "Asia/Shanghai" })).await;
    let order = app
        .buyer_with(json!({ "sub": "li", "email": "li@example.com", "locale": "zh_CN" }))
        .win(&sale)
        .await;
    app.all_delivered().await;
    app.pay("pay-1", &order).await;
    app.all_delivered().await;
    app.act(&sale, &order, "refund", json!({})).await.expect(200);
    app.all_delivered().await;
    assert_eq!(
        app.mailbox.subjects().await,
        ["付款成功：Sneaker", "抢购成功：Sneaker", "订单已退款：Sneaker"]
    );
    let html = app.mailbox.titled("抢购成功").await["HTML"].as_str().unwrap().to_owned();
    let link = format!("href=\"https://sale.example{}?key=", sale.order_path(&order));
    for expected in ["lang=\"zh-Hans\"", "19.99 CNY", "付款截止", "(Asia/Shanghai)", &link] {
        assert!(html.contains(expected), "{html}");
    }
}

#[tokio::test]
async fn mails_keep_to_the_cap() {
    let app = Setup::standalone().env("SECKILL_MAILS_PER_SEC", "10").start().await;
    let (sale, started) = (app.sale(json!({ "stock": 41 })).await, std::time::Instant::now());
    app.crowd(&sale, 0..41).await;
    app.mailbox.at_least(41).await;
    assert!(started.elapsed().as_secs() >= 4);
}

async fn a_mail_sent_again_has_the_same_message_id(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({})).await;
    app.buyer(0).win(&sale).await;
    app.all_delivered().await;
    // As if the service had died between sending and noting it.
    app.edit_deliveries(|each| {
        (each.state, each.due_at_ms) = (DeliveryState::Pending.into(), Some(0))
    })
    .await;
    app.all_delivered().await;
    app.buyer(1).win(&sale).await;

    let mails = app.mailbox.at_least(3).await;
    assert_eq!(mails[0]["MessageID"], mails[1]["MessageID"]);
    assert_ne!(mails[0]["MessageID"], mails[2]["MessageID"]);
}

async fn no_mail_goes_out_without_an_address_or_when_the_sale_says_so(setup: Setup) {
    let app = setup.start().await;
    app.buyer(0).win(&app.sale(json!({ "send_mail": false })).await).await;
    let sale = app.sale(json!({})).await;
    app.buyer_with(json!({ "sub": "a" })).win(&sale).await;
    app.buyer_with(json!({ "sub": "b", "email": "b@example.com>\r\nRCPT TO:<c@example.com" }))
        .win(&sale)
        .await;
    app.buyer(1).win(&sale).await;
    app.all_delivered().await;
    assert_eq!(app.mailbox.recipients().await, ["buyer-1@example.com"]);
}

async fn a_permanent_refusal_is_not_retried_and_holds_up_nobody(setup: Setup) {
    let mailbox = Mailbox::start(&[("MP_SMTP_ALLOWED_RECIPIENTS", "^buyer-[1-9]@")]).await;
    let app = setup.mailbox(mailbox).start().await;
    let sale = app.sale(json!({})).await;
    app.crowd(&sale, 0..5).await;
    app.books(&sale).await;
    app.all_delivered().await;
    assert_eq!(app.mailbox.all().await.len(), 4);
    assert_eq!((deliveries(&app, "failed", 1).await, deliveries(&app, "failed", 2).await), (1, 0));
    let log = app.service("notification").process.output();
    assert!(log.contains("the mail server answered 550") && !log.contains("buyer-0"), "{log}");
}

async fn a_temporary_refusal_is_retried(setup: Setup) {
    // Plain SMTP needs no root certificates.
    let app = setup.env("SSL_CERT_FILE", "/dev/null").start().await;
    app.mailbox.answer_recipients_with(Some(451)).await;
    app.buyer(0).win(&app.sale(json!({})).await).await;
    until("it was tried twice", async || deliveries(&app, "pending", 2).await == 1).await;
    app.mailbox.answer_recipients_with(None).await;
    app.all_delivered().await;
    assert_eq!(app.mailbox.recipients().await, ["buyer-0@example.com"]);
}

async fn a_mail_that_has_waited_says_only_what_is_still_true(setup: Setup) {
    let app = setup.start().await;
    app.mailbox.answer_recipients_with(Some(451)).await;
    let sale = app.sale(json!({})).await;
    let (paid, lapsed) = (app.buyer(0).win(&sale).await, app.buyer(1).win(&sale).await);
    app.pay("pay-1", &paid).await;
    app.make_overdue(&sale).await;
    app.buyer(1).reaches(&sale, &lapsed, "expired").await;
    let skipped = async || deliveries(&app, "skipped", 0).await;
    until("the lapsed order's first mail is dropped", async || skipped().await == 1).await;
    app.mailbox.answer_recipients_with(None).await;
    app.all_delivered().await;

    let subjects =
        ["Payment received: Sneaker", "You got it: Sneaker", "Your order has expired: Sneaker"];
    assert_eq!(app.mailbox.subjects().await, subjects);
    let won = app.mailbox.titled("You got it").await["Text"].to_string();
    assert!(won.contains("it is paid for") && !won.contains("Pay by"), "{won}");
}

async fn purchases_go_on_while_the_mail_server_hangs_or_is_away(setup: Setup) {
    let mailbox = Mailbox::start(&[]).await;
    let smtp = Proxy::to(&mailbox.url()).await;
    let app = setup.mailbox(mailbox).env("SECKILL_SMTP_URL", &smtp.url).start().await;
    let sale = app.sale(json!({ "stock": 60 })).await;

    smtp.freeze();
    app.crowd(&sale, 0..30).await;
    assert_eq!(app.books(&sale).await, [30, 30, 0]);
    smtp.cut();
    app.crowd(&sale, 30..60).await;
    assert_eq!(app.books(&sale).await, [0, 60, 0]);
    until("sending has failed", async || deliveries(&app, "pending", 1).await > 0).await;
    assert_eq!(app.mailbox.all().await.len(), 0);

    smtp.mend();
    app.all_delivered().await;
    assert_eq!(app.mailbox.all().await.len(), 60);
}

#[tokio::test]
async fn mail_goes_over_tls_with_a_sign_in_and_never_without() {
    let (_folder, [authority, certificate, key]) = certificates();
    let (_other_folder, [other_authority, ..]) = certificates();
    for (requirement, scheme, query) in [
        ("MP_SMTP_REQUIRE_STARTTLS", "smtp", "?tls=required"),
        ("MP_SMTP_REQUIRE_TLS", "smtps", ""),
    ] {
        let mailbox = Mailbox::start(&[
            ("MP_SMTP_TLS_CERT", &certificate),
            ("MP_SMTP_TLS_KEY", &key),
            ("MP_SMTP_AUTH", "shop@example.com:p/ss#word"),
            (requirement, "true"),
        ])
        .await;
        let port = mailbox.smtp_port;
        let url =
            |password| format!("{scheme}://shop%40example.com:{password}@127.0.0.1:{port}{query}");
        let setup =
            Setup::servers().mailbox(mailbox).env("SECKILL_SMTP_URL", &url("p%2Fss%23word"));
        let mut app = setup.env("SSL_CERT_FILE", &other_authority).start().await;
        app.buyer(0).win(&app.sale(json!({})).await).await;
        app.process("notification").prints("invalid peer certificate").await;

        for (password, expected) in [("wrong", "refused the sign-in"), ("p%2Fss%23word", "")] {
            assert_eq!(app.mailbox.all().await.len(), 0);
            let service = app.process("notification");
            service.stop().await;
            service.command.env("SSL_CERT_FILE", &authority).env("SECKILL_SMTP_URL", url(password));
            service.start_again();
            service.prints(expected).await;
        }
        assert_eq!(app.mailbox.at_least(1).await[0]["Username"], "shop@example.com");
    }
}
