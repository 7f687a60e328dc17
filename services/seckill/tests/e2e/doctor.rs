//! `seckill doctor`, against servers that are set up rightly and wrongly.

use axum::{Json, Router, routing::get};
use seckill_platform::{clock::now_ms, database::sql};
use serde_json::{Value, json};

use crate::harness::{App, Mailbox, Setup, free_port};

/// The exit code, and `part, check: fix` for each check that failed.
async fn failures(app: &App, flags: &[&str]) -> (i32, Vec<String>) {
    let (code, output) = app.on_servers(&[&["doctor", "--json"], flags].concat()).await;
    let findings: Vec<Value> =
        serde_json::from_str(output.split("\nerror:").next().unwrap()).unwrap();
    let failed = findings.iter().filter(|finding| finding["verdict"] == "failed");
    let describe = |finding: &Value| {
        ["part", "check", "fix"].map(|field| finding[field].as_str().unwrap()).join(", ")
    };
    (code, failed.map(describe).collect())
}

#[tokio::test]
async fn it_passes_a_sound_deployment_and_names_each_fault_with_its_fix() {
    let app = Setup::for_drills().own_servers(true, false).start().await;
    assert_eq!(failures(&app, &[]).await, (0, vec![]));

    let redis = &app.servers().redis;
    redis
        .run::<()>(&[
            "CONFIG",
            "SET",
            "maxmemory-policy",
            "allkeys-lru",
            "appendonly",
            "no",
            "appendfsync",
            "everysec",
        ])
        .await;
    app.servers().mysql.run("SET GLOBAL innodb_flush_log_at_trx_commit = 2".into()).await;
    app.execute(sql("UPDATE schema_info SET version = 0")).await;
    let mailbox =
        Mailbox::start(&[("MP_SMTP_AUTH", "shop:right"), ("MP_SMTP_AUTH_ALLOW_INSECURE", "true")])
            .await;
    let smtp_url = mailbox.url().replace("://", "://shop:wrong@");
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let fast_gateway = format!("http://{}", listener.local_addr().unwrap());
    let time = get(async || Json(json!({ "unix_ms": now_ms() + 60_000 })));
    tokio::spawn(axum::serve(listener, Router::new().route("/api/v1/time", time)).into_future());
    let amqp_url = format!("amqp://127.0.0.1:{}", free_port());

    let (code, failed) =
        failures(&app, &["--smtp-url", &smtp_url, "--url", &fast_gateway, "--amqp-url", &amqp_url])
            .await;
    let expected = [
        "Redis, eviction, set maxmemory-policy noeviction",
        "Redis, append-only file, set appendonly yes",
        "Redis, appendfsync, set appendfsync always",
        "MySQL, innodb_flush_log_at_trx_commit, set it to 1",
        "MySQL, schema, the database has schema 0",
        "RabbitMQ, connection, start it",
        "SMTP, sign-in and sender, correct the host, user and password",
        "gateway, clock, run NTP",
    ];
    assert_eq!((code, failed.len()), (1, expected.len()), "{failed:#?}");
    assert!(
        failed.iter().zip(expected).all(|(found, expected)| found.starts_with(expected)),
        "{failed:#?}"
    );
}

#[tokio::test]
async fn it_warns_of_a_low_limit_on_open_files_and_skips_what_is_not_set() {
    let mut command = std::process::Command::new("sh");
    command.env_clear().args([
        "-c",
        "ulimit -n 1024 && exec \"$0\" doctor",
        env!("CARGO_BIN_EXE_seckill"),
    ]);
    let (code, output) = crate::harness::Process::run(command).await;
    assert_eq!(code, 0, "{output}");
    assert!(
        output.contains("SECKILL_REDIS_URL is not set")
            && output.contains("open files: raise the hard limit"),
        "{output}"
    );
}
