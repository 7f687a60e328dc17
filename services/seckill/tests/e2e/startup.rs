//! Starting, refusing to start, and stopping.

use seckill_platform::database::sql;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::harness::{
    ADMIN_TOKEN, PrivateDatabase, Process, Queues, SECRET, Setup, free_port, seckill, until,
};

async fn run_order_service(database_url: &str) -> (i32, String) {
    let (mut command, queues) =
        (seckill(&["order", "--database-url", database_url]), Queues::new());
    command.args(["--secret", SECRET, "--amqp-url", &queues.url, "--queue-prefix", &queues.prefix]);
    command.args(["--ops-addr", "127.0.0.1:0", "--grpc-addr", "127.0.0.1:0"]);
    Process::run(command).await
}

#[tokio::test]
async fn no_service_starts_with_a_missing_or_short_secret() {
    for role in ["gateway", "order", "notification"] {
        let (code, output) = Process::run(seckill(&[role])).await;
        assert!(code == 1 && output.contains("SECKILL_SECRET: it is not set"), "{output}");
        let (code, output) = Process::run(seckill(&[role, "--secret", &SECRET[..31]])).await;
        assert!(
            code == 1 && output.contains("SECKILL_SECRET: it has 31 bytes and needs 32"),
            "{output}"
        );
    }
}

#[tokio::test]
async fn all_mistakes_are_reported_together_without_their_values() {
    let mut command = seckill(&["gateway"]);
    let names = ["SECRET", "ADMIN_TOKEN", "BUYER_JWT_SECRET", "REDIS_URL", "AMQP_URL", "ORDER_URL"];
    command.envs(names.map(|name| (format!("SECKILL_{name}"), "x://hunter2")));
    let (code, output) = Process::run(command).await;
    assert_eq!(code, 1);
    assert!(names.iter().all(|name| output.contains(&format!("SECKILL_{name}: "))), "{output}");
    assert!(!output.contains("hunter2"), "{output}");
}

#[tokio::test]
async fn a_service_refuses_a_database_that_it_cannot_use() {
    let database = PrivateDatabase::empty().await;
    let (code, output) = run_order_service(&database.url).await;
    assert!(code == 1 && output.contains("no seckill schema: run `seckill migrate`"), "{output}");
    let (code, output) = run_order_service(&format!("{}_missing", database.url)).await;
    assert!(code == 1 && output.contains("Unknown database"), "{output}");

    let migrate = || Process::run(seckill(&["migrate", "--database-url", &database.url]));
    let (first, second) = tokio::join!(migrate(), migrate());
    assert_eq!((first.0, second.0), (0, 0), "{first:?} {second:?}");
    let mut transaction = database.open().await.transaction().await.unwrap();
    transaction
        .execute(sql("UPDATE schema_info SET version = 99, compatible_version = 98"))
        .await
        .unwrap();
    transaction.commit().await.unwrap();
    for (code, output) in [run_order_service(&database.url).await, migrate().await] {
        assert!(code == 1 && output.contains("newer release (schema 99"), "{output}");
    }
}

#[tokio::test]
async fn a_newer_schema_that_says_it_is_compatible_is_used() {
    let mut app = Setup::servers().start().await;
    app.execute(sql("UPDATE schema_info SET version = version + 1")).await;
    app.restart_all().await;
    assert_eq!(app.buyer(0).win(&app.sale(json!({})).await).await["status"], "unpaid");
}

#[tokio::test]
async fn services_wait_for_their_servers_and_say_so() {
    let mut app = Setup::servers().proxied().start().await;
    for role in ["gateway", "notification", "order"] {
        app.process(role).stop().await;
    }
    app.servers().proxies().mysql.cut();
    app.servers().proxies().rabbitmq.cut();
    app.servers_mut().redis.process.kill();
    for (role, server) in [("order", "MySQL"), ("notification", "MySQL"), ("gateway", "Redis")] {
        app.process(role).start_again();
        app.process(role).prints(&format!("waiting for {server}")).await;
        assert_eq!(app.service(role).ops.get_once("//healthz").await.status, 200);
        assert_eq!(app.service(role).ops.get_once("//readyz").await.status, 503);
    }
    app.process("gateway").prints("waiting for RabbitMQ").await;
    app.gateway(0).get_once("/sales").await.expect_problem(503, "unavailable");
    assert_eq!(app.gateway(0).get_once("//readyz").await.status, 503);
    // Waiting does not stand in the way of stopping.
    app.process("notification").stop().await;
    app.process("notification").start_again();

    app.servers().proxies().mysql.mend();
    app.servers().proxies().rabbitmq.mend();
    let redis = &mut app.servers_mut().redis;
    redis.process.start_again();
    redis.process.listens_on(redis.port).await;
    app.ready().await;
    app.buyer(0).win(&app.sale(json!({})).await).await;
    app.mailbox.at_least(1).await;
    let queues = &app.servers().queues;
    until("it consumes", async || queues.inspect("kills").await == Some((0, 1))).await;
}

#[tokio::test]
async fn a_busy_port_is_named_with_its_setting() {
    let port = free_port();
    let _taken = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
    let mut app = Setup::servers().start().await;
    let gateway = app.process("gateway");
    gateway.stop().await;
    gateway.command.env("SECKILL_HTTP_ADDR", format!("127.0.0.1:{port}"));
    gateway.start_again();
    assert_eq!(gateway.exited().await.code(), Some(1));
    gateway
        .prints(&format!(
            "cannot listen on 127.0.0.1:{port} (SECKILL_HTTP_ADDR): the port is in use"
        ))
        .await;
}

#[tokio::test]
async fn sigterm_lets_a_request_in_flight_finish_and_outlasts_a_stalled_one() {
    let mut app = Setup::servers().start().await;
    let body = json!({ "name": "Sent slowly" }).to_string();
    let mut stream = TcpStream::connect(("127.0.0.1", app.service("gateway").port)).await.unwrap();
    let head = format!(
        "POST /api/v1/admin/items HTTP/1.1\r\nhost: shop\r\nauthorization: Bearer {ADMIN_TOKEN}\r\n\
         expect: 100-continue\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes()).await.unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();

    let mut stalled = TcpStream::connect(("127.0.0.1", app.service("gateway").port)).await.unwrap();
    stalled.write_all(b"GET /api/v1/time HT").await.unwrap();
    app.gateway(0).get("/time").await;

    let gateway = app.service("gateway");
    gateway.process.signal("TERM");
    until("it is not ready", async || gateway.ops.get_once("//readyz").await.status == 503).await;
    stream.write_all(body.as_bytes()).await.unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 201"), "{answer}");
    assert!(app.process("gateway").exited().await.success());
    assert_eq!(
        app.count(sql("SELECT COUNT(*) AS n FROM worker_leases WHERE token <> ''")).await,
        0
    );
}
