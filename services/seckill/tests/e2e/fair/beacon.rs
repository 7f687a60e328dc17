//! A raffle that is drawn from a published round of drand, which a local server hands out.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, routing::get};
use seckill_domain::beacon::CHAIN_HASH;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{Process, Setup, eventually, seckill, time_in, until};

/// Round 123 of quicknet, as drand has published it.
const SIGNATURE: &str = "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92";
const A_MINUTE_BEFORE_IT_MS: i64 = 1_692_803_673_000;

in_every_mode!(the_draw_waits_for_drands_own_signature_and_can_be_verified_offline);

async fn the_draw_waits_for_drands_own_signature_and_can_be_verified_offline(setup: Setup) {
    let relay = Arc::new(Mutex::new((0, SIGNATURE.replace("b75c", "975c"))));
    let (listener, served) =
        (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), relay.clone());
    let setup =
        setup.env("SECKILL_DRAND_URL", &format!("http://{}", listener.local_addr().unwrap()));
    let answer = async move || {
        let mut relay = served.lock().unwrap();
        relay.0 += 1;
        Json(json!({ "round": 123, "signature": relay.1 }))
    };
    tokio::spawn(
        axum::serve(
            listener,
            Router::new().route(&format!("/{CHAIN_HASH}/public/123"), get(answer)),
        )
        .into_future(),
    );
    let app = setup.start().await;
    let sale = app.sale(json!({ "kind": "raffle", "randomness": "drand", "stock": 5, "ends_at": "2040-01-01T00:00:00Z" })).await;
    assert_eq!(sale.json["raffle"]["beacon"]["published_at"], "2040-01-01T00:01:00Z");
    for buyer in 0..30 {
        app.buyer(buyer).enter(&sale).await.expect(201);
    }
    app.edit(&sale, json!({ "ends_at": time_in(-1) })).await.expect_problem(409, "drawn");

    app.admin.post(&format!("{}/pause", sale.admin_path), &json!({})).await.expect(200);
    app.execute(
        sql("UPDATE sales SET starts_at_ms = 0, ends_at_ms = ?").bind(A_MINUTE_BEFORE_IT_MS),
    )
    .await;
    app.buyer(0).withdraw(&sale).await.expect_problem(409, "drawing");
    let raffle = async || app.admin.get(&sale.admin_path).await.expect(200)["raffle"].take();
    let sealed = eventually("the list is sealed", async || {
        Some(raffle().await).filter(|it| it["entries_hash"].is_string())
    })
    .await;
    app.admin.post(&format!("{}/resume", sale.admin_path), &json!({})).await.expect(200);
    let asked = relay.lock().unwrap().0;
    until("the forged round has been refused", async || relay.lock().unwrap().0 > asked + 1).await;
    assert_eq!(raffle().await, sealed);
    assert_eq!(
        json!([sealed["beacon"]["round"], sealed["beacon"]["signature"], sealed["seed"]]),
        json!([123, null, null])
    );

    relay.lock().unwrap().1 = SIGNATURE.into();
    app.drawn(&sale).await;
    let record: Value =
        serde_json::from_str(&app.cli(&["raffle", "download", &sale.id]).await.1).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let verify = async |change: Value, noted: &[&str]| {
        let mut record = record.clone();
        record.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        std::fs::write(&file, record.to_string()).unwrap();
        Process::run(seckill(
            &[&["raffle", "verify", "--file", file.path().to_str().unwrap()], noted].concat(),
        ))
        .await
    };
    let (code, output) = verify(
        json!({}),
        &["--round", "123", "--entries-hash", sealed["entries_hash"].as_str().unwrap()],
    )
    .await;
    assert!(
        code == 0 && output.contains("30 tickets give the 5") && output.contains("round 123"),
        "{output}"
    );
    for (change, noted, why) in [
        (json!({ "beacon": { "round": 124, "signature": SIGNATURE } }), &[][..], "not drand's"),
        (json!({ "beacon": null }), &[], "is published as winning"),
        (json!({}), &["--round", "124"], "round that you saw"),
        (json!({}), &["--entries-hash", "00"], "hash that you saw"),
    ] {
        let (code, output) = verify(change, noted).await;
        assert!(code == 1 && output.contains(why), "{output}");
    }
}
