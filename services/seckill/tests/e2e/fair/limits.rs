use std::time::Instant;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{App, Client, Reply, Setup, count_outcomes, report, winners};

in_every_mode!(passwords_have_stricter_limits_that_all_gateways_share);

async fn time_from(app: &App, forwarded_for: &str) -> Reply {
    Client::send(
        app.gateway(0).request(Method::GET, "/time").header("x-forwarded-for", forwarded_for),
    )
    .await
}

/// Sends 40 requests at once to a limit of one a second, and says whether they shared it.
async fn share_a_limit<F: Future<Output = Reply>>(request: impl Fn(usize) -> F) -> bool {
    let started = Instant::now();
    let replies = join_all((0..40).map(request)).await;
    let (served, refused): (Vec<_>, Vec<_>) =
        replies.into_iter().partition(|reply| reply.status == 200);
    if refused.is_empty() {
        return false;
    }
    assert!(served.len() as u64 <= 3 + started.elapsed().as_secs(), "{} were served", served.len());
    for reply in refused {
        assert_eq!(reply.header("retry-after"), "1");
        reply.expect_problem(429, "rate_limited");
    }
    true
}

#[tokio::test]
async fn a_forged_forwarded_for_gains_nothing() {
    let setup = Setup::standalone().env("SECKILL_TRUSTED_PROXIES", "10.0.0.0/8");
    let app = setup.env("SECKILL_RATE_LIMIT_PER_IP", "1").start().await;
    assert!(share_a_limit(async |n| time_from(&app, &format!("192.0.2.{n}")).await).await);
    assert!(app.total("gateway", "requests_limited_total{limit=\"address\"}").await > 0.0);

    assert!(!share_a_limit(|_| app.gateway(0).get_once("//healthz")).await);
    let order = json!({ "id": "1", "sale_id": "1", "amount": 1, "currency": "USD" });
    for _ in 0..5 {
        assert_ne!(app.gateway(0).callback_once(&report("payment", "p", &order)).await.status, 429);
    }
}

#[tokio::test]
async fn clients_behind_a_trusted_proxy_are_limited_apart() {
    let setup = Setup::standalone()
        .env("SECKILL_TRUSTED_PROXIES", "127.0.0.1, 10.0.0.0/8")
        .env("SECKILL_UNLIMITED_ADDRESSES", "203.0.113.0/24");
    let app = setup.env("SECKILL_RATE_LIMIT_PER_IP", "1").start().await;
    for (header, is_one_client) in [
        ("192.0.2.N", false),
        ("192.0.2.1N, 10.0.0.7", false),
        // The client has written the first address, and the proxy the second.
        ("198.51.100.N, 198.51.100.200", true),
        ("2001:db8:0:N::1", false),
        ("2001:db8:1:1::N", true),
        ("203.0.113.9", false),
        ("203.0.113.9, 198.51.100.201", true),
    ] {
        let request = async |n: usize| time_from(&app, &header.replace('N', &n.to_string())).await;
        assert_eq!(share_a_limit(request).await, is_one_client, "{header}");
    }
}

#[tokio::test]
async fn each_buyer_has_a_limit_on_every_route() {
    let app = Setup::standalone().env("SECKILL_RATE_LIMIT_PER_BUYER", "1").start().await;
    let sale = app.sale(json!({})).await;
    assert!(share_a_limit(async |_| app.buyer(100).get_once("/orders").await).await);
    assert!(!share_a_limit(async |n| app.buyer(n).get_once("/orders").await).await);
    let passes =
        join_all((0..40).map(async |_| app.buyer(101).ask_for_pass(&sale, json!({})).await)).await;
    assert!(count_outcomes(&passes)["rate_limited"] > 0);
}

#[tokio::test]
async fn the_default_limits_stop_a_script_and_not_an_office() {
    let app = Setup::standalone().with_default_limits().start().await;
    let sale = app.sale(json!({ "stock": 1000, "send_mail": false })).await;
    assert_eq!(winners(&app.crowd(&sale, 0..1000).await), 1000);
    let script = app.buyer(0);
    let passes = join_all((0..400).map(|_| script.ask_for_pass(&sale, json!({})))).await;
    assert!(count_outcomes(&passes)["rate_limited"] > 0);
}

async fn passwords_have_stricter_limits_that_all_gateways_share(setup: Setup) {
    let setup = setup
        .two_of_each()
        .env("SECKILL_TRUSTED_PROXIES", "127.0.0.1")
        .env("SECKILL_PASSWORD_LIMIT_PER_IP", "4")
        .env("SECKILL_PASSWORD_LIMIT_PER_ACCOUNT", "2");
    let app = setup.start().await;
    let post = async |gateway: usize, from: usize, path: &str, body: Value| {
        let request =
            app.gateway(gateway).request(Method::POST, path).header("x-seckill-page", "1");
        Client::send(request.header("x-forwarded-for", format!("192.0.2.{from}")).json(&body)).await
    };
    let with = |email: String| json!({ "email": email, "password": "a wrong guess" });
    for (path, status) in [("/accounts", 201), ("/password-resets", 202), ("/page-session", 401)] {
        for attempt in 0..4 {
            assert_eq!(
                post(attempt, 1, path, with(format!("{status}-{attempt}@example.com")))
                    .await
                    .status,
                status
            );
        }
        let refused = post(0, 1, path, with("other@example.com".into())).await;
        assert!((1..=61).contains(&refused.header("retry-after").parse().unwrap()));
        refused.expect_problem(429, "rate_limited");
    }
    let reset = json!({ "token": "guess", "password": "a new password" });
    post(1, 1, "/password-resets/confirm", reset).await.expect_problem(429, "rate_limited");

    // One address cannot lock an account's owner out, and many cannot guess without end.
    for from in 2..7 {
        for (attempt, status) in [401, 401, 429].into_iter().enumerate() {
            let address = ["ann@example.com", " ANN@example.com"][attempt % 2];
            assert_eq!(post(attempt, from, "/sessions", with(address.into())).await.status, status);
        }
    }
    post(0, 7, "/sessions", with("ann@example.com".into()))
        .await
        .expect_problem(429, "rate_limited");
}
