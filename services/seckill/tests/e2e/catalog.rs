use chrono::{DateTime, FixedOffset, TimeDelta, Utc};
use futures_util::{StreamExt, stream};
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Client, Setup, eventually, time_in, until};

in_every_mode!(
    a_sale_shows_its_item_and_the_sums_of_its_variants,
    visibility_decides_who_finds_a_sale,
    sales_are_listed_latest_first_page_by_page,
    a_wrong_sale_or_item_is_refused_with_the_field,
    a_reference_makes_a_retry_safe,
    a_start_with_an_offset_opens_at_that_instant_in_any_time_zone,
);

fn ids(page: &Value) -> Vec<&str> {
    page["items"].as_array().unwrap().iter().map(|sale| sale["id"].as_str().unwrap()).collect()
}

async fn a_sale_shows_its_item_and_the_sums_of_its_variants(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let item = json!({ "name": "球鞋 👟 '); DROP", "description": "a\nb", "image_url": "https://example.com/a.png" });
    let item = app.admin.post("/admin/items", &item).await.expect(201);
    assert_eq!(item["name"], "球鞋 👟 '); DROP");
    let sale = app
        .sale(json!({
            "item_id": item["id"], "currency": "cny", "time_zone": "Asia/Shanghai",
            "starts_at": "2090-11-11T00:00:00+08:00", "ends_at": "2090-11-11T00:00:00.250-05:00",
            "variants": [
                { "name": "L", "price": 900, "stock": 2, "list_price": 1500, "sku": "S-L" },
                { "name": "M", "price": 700, "stock": 3 },
            ],
        }))
        .await;
    let expected = json!({
        "id": sale.id, "item": item, "price": 700, "currency": "CNY", "stock": 5, "remaining": 5, "held": 0,
        "max_quantity": 1, "starts_at": "2090-11-10T16:00:00Z", "ends_at": "2090-11-11T05:00:00.250Z",
        "time_zone": "Asia/Shanghai", "pay_within_secs": 900, "visibility": "public", "state": "upcoming",
        "kind": "sale", "packet_total": null, "codes": null, "challenge": null, "eligibility": null,
        "waiting_room": null, "waiting_list": false, "entries": 0, "raffle": null, "checkout": null,
        "variants": [
            { "id": sale.variant(0), "name": "L", "sku": "S-L", "price": 900, "list_price": 1500, "stock": 2, "remaining": 2,
              "item_id": sale.json["item"]["id"], "on_sale": true },
            { "id": sale.variant(1), "name": "M", "sku": null, "price": 700, "list_price": null, "stock": 3, "remaining": 3,
              "item_id": sale.json["item"]["id"], "on_sale": true },
        ],
    });
    assert_eq!(app.gateway(1).get(&sale.path).await.expect(200), expected);
    assert_eq!(
        app.gateway(1).get("/sales").await.expect(200),
        json!({ "items": [expected], "next": null })
    );
}

async fn visibility_decides_who_finds_a_sale(setup: Setup) {
    let app = setup.start().await;
    let public = app.sale(json!({})).await;
    let unlisted = app.sale(json!({ "visibility": "unlisted" })).await;
    let draft = app.sale(json!({ "visibility": "draft" })).await;
    let buyer = app.buyer(0);

    assert_eq!(ids(&buyer.get("/sales").await.json), [&public.id]);
    buyer.win(&unlisted).await;
    buyer.get(&draft.path).await.expect_problem(404, "not_found");
    buyer
        .post(&format!("{}/passes", draft.path), &json!({}))
        .await
        .expect_problem(404, "not_found");
    assert_eq!(app.admin.get(&draft.admin_path).await.expect(200)["visibility"], "draft");
    assert_eq!(
        ids(&app.admin.get("/admin/sales").await.json),
        [&draft.id, &unlisted.id, &public.id]
    );
}

async fn sales_are_listed_latest_first_page_by_page(setup: Setup) {
    let app = setup.start().await;
    let mut created = Vec::new();
    for start in [-100, -200, -300] {
        created.push(app.sale(json!({ "starts_at": time_in(start) })).await.id);
    }
    for list in ["/sales", "/admin/sales"] {
        let first = app.admin.get(&format!("{list}?limit=2")).await.expect(200);
        let after = first["next"].as_str().unwrap();
        let second = app.admin.get(&format!("{list}?limit=2&after={after}")).await.expect(200);
        assert_eq!([ids(&first), ids(&second)].concat(), created);
        assert!(second["next"].is_null());
    }
}

#[tokio::test]
async fn an_etag_holds_until_the_sale_changes() {
    let app = Setup::standalone().start().await;
    let (sale, visitor) = (app.sale(json!({})).await, app.gateway(0));
    for (number, path) in [&*sale.path, "/sales"].into_iter().enumerate() {
        until("the counts are level", async || {
            visitor.get(&sale.path).await.json["held"] == number
        })
        .await;
        let first = visitor.get(path).await;
        assert_eq!(first.header("cache-control"), "public, max-age=1");
        let tags = format!("\"other\", W/{}", first.header("etag"));
        let ask_again =
            || Client::send(visitor.request(Method::GET, path).header("if-none-match", &tags));
        assert_eq!(ask_again().await.status, 304);
        app.buyer(number).win(&sale).await;
        until("the tag is out of date", async || ask_again().await.status == 200).await;
    }
}

async fn a_wrong_sale_or_item_is_refused_with_the_field(setup: Setup) {
    let app = setup.start().await;
    let variant = json!({ "name": "M", "price": 1, "stock": 1 });
    for (terms, expected) in [
        (json!({ "starts_at": "2090-01-01T10:00:00" }), "starts_at: the time has no offset"),
        (json!({ "starts_at": "tomorrow" }), "starts_at: write an RFC 3339 time"),
        (json!({ "price": 19.99 }), "price: invalid type"),
        (json!({ "stock": null }), "stock: give both price and stock"),
        (json!({ "stok": 5 }), "stok: unknown field"),
        (json!({ "currency": "dollars" }), "currency: must be an ISO 4217 code"),
        (json!({ "visibility": "secret" }), "visibility: unknown variant"),
        (json!({ "item_id": "5" }), "item_id: there is no such item"),
        (json!({ "variants": [] }), "variants: a sale has from 1 to 200"),
        (json!({ "variants": [variant], "price": 1 }), "variants: price, stock"),
    ] {
        let reply = app.admin.post("/admin/sales", &app.sale_request(terms).await).await;
        let detail = reply.expect_problem(422, "invalid_request");
        assert!(detail.starts_with(expected), "{detail}");
    }
    let reply = app.admin.post("/admin/items", &json!({ "name": " " })).await;
    assert_eq!(reply.expect_problem(422, "invalid_request"), "name: must not be empty");
    let longest = json!({ "name": "👟".repeat(200), "description": "👟".repeat(20_000) });
    app.admin.post("/admin/items", &longest).await.expect(201);
    assert_eq!(app.admin.get("/admin/sales").await.expect(200)["items"], json!([]));
}

async fn a_reference_makes_a_retry_safe(setup: Setup) {
    let app = setup.start().await;
    let mut request = app.sale_request(json!({ "reference": "drop-7" })).await;
    let create = async || app.admin.post("/admin/sales", &request).await.expect(201);
    let (first, second) = tokio::join!(create(), create());
    assert_eq!(first["id"], second["id"]);

    request["stock"] = json!(11);
    app.admin.post("/admin/sales", &request).await.expect_problem(409, "reference_taken");
    request["reference"] = json!("DROP-7");
    assert_ne!(app.admin.post("/admin/sales", &request).await.expect(201)["id"], first["id"]);
}

/// `scripts/test` runs MySQL at -07:00. The zones are POSIX ones, which need no time zone files.
async fn a_start_with_an_offset_opens_at_that_instant_in_any_time_zone(setup: Setup) {
    let app = setup.env("TZ", "EAST-13").env_of("order", "TZ", "WEST+9").start().await;
    let buyer = app.buyer(0);
    let server_now = async || {
        let time = buyer.get("/time").await.expect(200);
        let now = DateTime::parse_from_rfc3339(time["now"].as_str().unwrap()).unwrap();
        assert_eq!(now.timestamp_millis(), time["unix_ms"]);
        now.timestamp_millis()
    };
    let start = (Utc::now() + TimeDelta::seconds(3))
        .with_timezone(&FixedOffset::east_opt(8 * 3600).unwrap());
    assert!(start.to_rfc3339().ends_with("+08:00"));
    let sale = app.sale(json!({ "starts_at": start.to_rfc3339() })).await;

    // Every answer is on the right side of the instant, however slow the machine.
    eventually("the sale opens", async || {
        let before = server_now().await;
        let reply = buyer.post(&format!("{}/passes", sale.path), &json!({})).await;
        if reply.status == 201 {
            assert!(server_now().await >= start.timestamp_millis(), "it opened early");
            return Some(());
        }
        reply.expect_problem(409, "not_started");
        assert!(before < start.timestamp_millis(), "it opened late");
        None
    })
    .await;
    buyer.win(&sale).await;
}

#[tokio::test]
async fn unknown_routes_and_ids_are_problems() {
    let app = Setup::standalone().start().await;
    for path in [
        "/nothing",
        "/sales/1",
        "/sales/abc",
        "/sales/-1",
        "/sales/%ff",
        "/sales/99999999999999999999",
    ] {
        app.gateway(0).get(path).await.expect_problem(404, "not_found");
    }
    app.gateway(0).post("/time", &json!({})).await.expect_problem(405, "method_not_allowed");
}

#[tokio::test]
async fn a_flood_of_reads_does_not_reach_mysql_once_each() {
    let app = Setup::servers().proxied().start().await;
    let (sale, mysql) = (app.sale(json!({})).await, &app.servers().proxies().mysql);
    let (before, started) = (mysql.requests(), std::time::Instant::now());
    let read = async |number: usize| match number % 2 {
        0 => app.gateway(0).get(&sale.path).await.expect(200),
        _ => app.gateway(0).get(&format!("/sales/{number}")).await.expect(404),
    };
    stream::iter(0..6_000).map(read).buffer_unordered(200).count().await;

    // What is left is paced by the clock: 20 lookups, 5 refreshes and a few polls a second.
    let allowed = 50.0 + 200.0 * started.elapsed().as_secs_f64();
    let requests = mysql.requests() - before;
    assert!((requests as f64) < allowed, "{requests} requests in {:?}", started.elapsed());

    mysql.cut();
    assert_eq!(app.gateway(0).get_once(&sale.path).await.expect(200)["remaining"], 10);
    assert_eq!(ids(&app.gateway(0).get_once("/sales").await.expect(200)), [&sale.id]);
}

#[tokio::test]
async fn unknown_ids_are_looked_up_at_most_twenty_times_a_second() {
    let app = Setup::servers().start().await;
    // No pair may be too quick, so a slow machine neither fails this nor easily hides a fault.
    for _ in 0..30 {
        let started = std::time::Instant::now();
        for path in ["/sales/1", "/sales/2"] {
            app.gateway(0).get(path).await.expect(404);
        }
        assert!(started.elapsed().as_millis() >= 50, "two lookups in {:?}", started.elapsed());
    }
}

#[tokio::test]
async fn unknown_ids_that_wait_together_share_a_lookup() {
    let mut app = Setup::servers().proxied().start().await;
    app.process("notification").stop().await;
    let mysql = &app.servers().proxies().mysql;
    let read = async |number| app.gateway(0).get(&format!("/sales/{number}")).await.expect(404);
    // A stall lets polls add to the count. Without sharing, no try at all could stay below it.
    until("600 ids cost fewer than 600 requests", async || {
        let before = mysql.requests();
        stream::iter(1..=600).map(read).buffer_unordered(200).count().await;
        mysql.requests() - before < 600
    })
    .await;
}
