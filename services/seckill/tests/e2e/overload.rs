//! Past each limit comes a refusal, and purchases go on.

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::harness::{App, PATIENCE, Setup, eventually, until};

async fn send(app: &App, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(("127.0.0.1", app.service("gateway").port)).await.unwrap();
    stream.write_all(text.as_bytes()).await.unwrap();
    stream
}

/// All that comes until the server closes the connection.
async fn rest(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    let _ = tokio::time::timeout(PATIENCE / 2, stream.read_to_end(&mut answer)).await.unwrap();
    String::from_utf8(answer).unwrap()
}

const TIME: &str = "GET /api/v1/time HTTP/1.1\r\nconnection: close\r\n\r\n";

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so() {
    let app = Setup::standalone().env("SECKILL_MAX_CONNECTIONS", "5").start().await;
    let held = join_all([""; 5].map(|nothing| send(&app, nothing))).await;
    let answer = rest(send(&app, TIME).await).await;
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    assert!(head.starts_with("HTTP/1.1 503") && head.contains("retry-after: 1"), "{answer}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(body).unwrap()["code"], "unavailable");
    assert_eq!(app.total("gateway", "connections_refused_total").await, 1.0);
    drop(held);
    until("there is room", async || rest(send(&app, TIME).await).await.starts_with("HTTP/1.1 200"))
        .await;
}

#[tokio::test]
async fn a_head_that_is_too_large_or_too_slow_and_a_body_that_is_too_slow_are_refused() {
    let app = Setup::standalone().start().await;
    let padded =
        |bytes| TIME.replace("\r\n\r\n", &format!("\r\ncookie: {}\r\n\r\n", "x".repeat(bytes)));
    assert!(rest(send(&app, &padded(30_000)).await).await.starts_with("HTTP/1.1 200"));
    for bytes in [32_768, 40_000, 100_000] {
        assert!(
            rest(send(&app, &padded(bytes)).await).await.starts_with("HTTP/1.1 431"),
            "{bytes}"
        );
    }

    let mut idle = send(&app, "GET /healthz HTTP/1.1\r\n\r\n").await;
    let half_a_head = send(&app, "GET /api/v1/time HTTP/1.1\r\nhost:").await;
    let half_a_body =
        send(&app, "POST /api/v1/sessions HTTP/1.1\r\ncontent-length: 9\r\n\r\n{").await;
    assert_eq!(rest(half_a_head).await, "");
    assert!(rest(half_a_body).await.contains("did not arrive whole and in time"));
    // A kept-alive connection has longer.
    idle.write_all(TIME.as_bytes()).await.unwrap();
    assert!(rest(idle).await.contains("unix_ms"));
}

#[tokio::test]
async fn a_large_answer_arrives_whole_and_is_not_kept_for_each_connection() {
    let app = Setup::standalone().start().await;
    let get = "GET /docs/swagger-ui-bundle.js HTTP/1.1\r\n\r\n";
    let (script, mut unread) =
        (app.gateway(0).get("//docs/swagger-ui-bundle.js").await, Vec::new());
    assert!(
        script.text.len() > 1 << 20
            && script.header("content-length") == script.text.len().to_string()
    );
    let before_kib = app.service("gateway").process.resident_kib();
    for _ in 0..100 {
        let mut stream = send(&app, get).await;
        stream.read_u8().await.unwrap();
        unread.push(stream);
    }
    assert!(app.service("gateway").process.resident_kib() < before_kib + 75 * 1024);
}

#[tokio::test]
async fn a_flood_of_sign_ins_is_refused_and_purchases_go_on() {
    let app = Setup::servers().env("SECKILL_UNLIMITED_ADDRESSES", "127.0.0.1").start().await;
    let (sale, credentials) = (
        app.sale(json!({})).await,
        json!({ "email": "a@example.com", "password": "wrong" }).to_string(),
    );
    let sign_in = format!(
        "POST /api/v1/sessions HTTP/1.1\r\ncontent-length: {}\r\n\r\n{credentials}",
        credentials.len()
    );
    let mut flood = Vec::new();
    eventually("one is refused", async || {
        flood.extend(join_all([&*sign_in; 100].map(|text| send(&app, text))).await);
        (app.total("gateway", "requests_shed_total{kind=\"passwords\"}").await > 0.0).then_some(())
    })
    .await;
    assert_eq!(app.buyer(0).win(&sale).await["status"], "unpaid");
    assert_eq!(app.total("gateway", "purchases_total{outcome=\"unavailable\"}").await, 0.0);
}

#[tokio::test]
async fn held_polls_leave_connections_for_purchases() {
    let mut app = Setup::servers().env("SECKILL_MAX_CONNECTIONS", "20").start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    app.process("order").stop().await;
    let path = sale.order_path(&buyer.buy(&sale).await.expect(202));
    let poll = format!(
        "GET /api/v1{path}?wait=30 HTTP/1.1\r\nauthorization: Bearer {}\r\nconnection: close\r\n\r\n",
        buyer.token.unwrap()
    );
    let polls = join_all([&*poll; 15].map(|text| send(&app, text))).await;
    let mut answers: FuturesUnordered<_> = polls.into_iter().map(rest).collect();
    for _ in 0..5 {
        assert!(answers.next().await.unwrap().contains("queued"));
    }
    app.buyer(1).buy(&sale).await.expect(202);
    app.process("order").start_again();
    assert!(answers.collect::<Vec<_>>().await.iter().all(|answer| answer.contains("unpaid")));
}

#[tokio::test]
async fn without_the_order_service_it_sells_up_to_the_backlog() {
    let mut app = Setup::servers().env("SECKILL_MAX_BACKLOG", "3").start().await;
    let (sale, late) = (app.sale(json!({})).await, app.buyer(3));
    app.process("order").stop().await;
    assert!(app.crowd(&sale, 0..3).await.iter().all(|reply| reply.status == 202));
    let purchase = json!({ "pass": late.pass(&sale).await });
    late.post_once(&format!("{}/orders", sale.path), &purchase)
        .await
        .expect_problem(503, "unavailable");
    app.buyer(0).buy(&sale).await.expect(200);
    until("the backlog shows", async || app.total("gateway", "backlog").await == 3.0).await;
    app.process("order").start_again();
    late.win(&sale).await;
    assert_eq!(app.books(&sale).await, [6, 4, 0]);
}
