use std::sync::{Arc, Mutex};

use axum::{Router, body::Bytes, routing::post};
use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest, common::v1::any_value, trace::v1::Span,
};
use prost::Message;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    accounts::register_and_sign_in,
    harness::{ADMIN_TOKEN, Client, JWT_SECRET, SECRET, Setup, until},
};

in_every_mode!(
    metrics_count_purchases_orders_and_mails,
    json_logs_hold_no_secret_and_nothing_personal
);

/// Spans, each with its service's name.
type Spans = Arc<Mutex<Vec<(String, Span)>>>;

async fn start_collector() -> (String, Spans) {
    let spans = Spans::default();
    let store = spans.clone();
    let collect = async move |body: Bytes| {
        for batch in ExportTraceServiceRequest::decode(body).unwrap().resource_spans {
            let attributes = batch.resource.unwrap().attributes;
            let name =
                attributes.into_iter().find(|attribute| attribute.key == "service.name").unwrap();
            let Some(any_value::Value::StringValue(name)) = name.value.unwrap().value else {
                panic!()
            };
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans);
            store.lock().unwrap().extend(spans.map(|span| (name.clone(), span)));
        }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/v1/traces", post(collect))).into_future(),
    );
    (url, spans)
}

#[tokio::test]
async fn the_sampler_draws_once_for_a_request_and_follows_its_caller() {
    let (collector, spans) = start_collector().await;
    let setup = Setup::standalone().env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector);
    let setup = setup.env("OTEL_TRACES_SAMPLER", "parentbased_traceidratio");
    let mut app = setup.env("OTEL_TRACES_SAMPLER_ARG", "0.2").start().await;
    let sale = app.sale(json!({})).await;
    for (trace, flags, requests) in [("07", "00", 20), ("08", "01", 20), ("", "", 1_000)] {
        for _ in 0..requests {
            let parent = format!("00-{}-{}-{flags}", trace.repeat(16), "09".repeat(8));
            let request = app.gateway(0).request(Method::GET, &sale.path);
            Client::send(request.header("traceparent", parent)).await.expect(200);
        }
    }
    app.stop_all().await;
    let spans = spans.lock().unwrap();
    let reads: Vec<_> =
        spans.iter().filter(|(_, span)| span.name == "GET /api/v1/sales/{sale}").collect();
    let of = |byte| reads.iter().filter(|(_, span)| span.trace_id == [byte; 16]).count();
    assert_eq!((of(7), of(8)), (0, 20));
    // Eight standard deviations either way. Drawn twice, it would be 40.
    assert!((100..300).contains(&(reads.len() - 20)), "{}", reads.len());
}

#[tokio::test]
async fn one_trace_follows_a_purchase_through_all_three_services() {
    let (collector, spans) = start_collector().await;
    let setup = Setup::servers().env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector);
    let app = setup.env("OTEL_BSP_SCHEDULE_DELAY", "100").start().await;
    let (sale, buyer) = (app.sale(json!({ "stock": 200 })).await, app.buyer(0));
    let queues = &app.servers().queues;
    for queue in ["kills", "events"] {
        until("it consumes", async || queues.inspect(queue).await == Some((0, 1))).await;
    }
    app.all_delivered().await;

    let request = buyer.request(Method::POST, &format!("{}/orders", sale.path));
    let request =
        request.header("traceparent", format!("00-{}-{}-01", "07".repeat(16), "09".repeat(8)));
    Client::send(request.json(&json!({ "pass": buyer.pass(&sale).await }))).await.expect(202);
    for (service, name) in [
        ("seckill-gateway", "POST /api/v1/sales/{sale}/orders"),
        ("seckill-gateway", "reserve"),
        ("seckill-gateway", "publish"),
        ("seckill-order", "commit"),
        ("seckill-order", "publish"),
        ("seckill-notification", "seckill.v1.Catalog/GetSales"),
        ("seckill-order", "seckill.v1.Catalog/GetSales"),
        ("seckill-notification", "send mail"),
    ] {
        let is_it = |(of, span): &(String, Span)| {
            of == service && span.name == name && span.trace_id == [7; 16]
        };
        until(&format!("{service} exports {name}"), async || {
            spans.lock().unwrap().iter().any(is_it)
        })
        .await;
    }

    // Where a batch merges purchases, it continues one trace and links each of the others.
    app.crowd(&sale, 1..200).await;
    until("every purchase leads to a batch", async || {
        let spans = spans.lock().unwrap();
        let batches = spans.iter().filter(|(_, span)| span.name == "reserve");
        batches.map(|(_, span)| 1 + span.links.len()).sum::<usize>() >= 200
    })
    .await;
}

async fn metrics_count_purchases_orders_and_mails(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 3 })).await;
    for number in 0..5 {
        app.buyer(number).buy(&sale).await;
    }
    for (role, metric, expected) in [
        ("gateway", "purchases_total{outcome=\"accepted\"}", 3.0),
        ("gateway", "purchases_total{outcome=\"sold_out\"}", 2.0),
        ("order", "order_events_total{event=\"created\"}", 3.0),
        ("notification", "mail_attempts_total{result=\"sent\"}", 3.0),
    ] {
        until(metric, async || app.service(role).metric(metric).await == expected).await;
    }
    assert_eq!(app.gateway(0).get("//metrics").await.status, 404);
}

async fn json_logs_hold_no_secret_and_nothing_personal(setup: Setup) {
    let app =
        setup.env("SECKILL_LOG_FORMAT", "json").env("SECKILL_LOG_LEVEL", "debug").start().await;
    let (_, ann) = register_and_sign_in(&app, "ann@example.com").await;
    app.gateway(0)
        .post("/accounts", &json!({ "email": "ann@example.com", "password": "12345678" }))
        .await;
    ann.win(&app.sale(json!({})).await).await;
    app.all_delivered().await;

    for service in &app.services {
        let log = service.process.output();
        let lines: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(lines.iter().any(|line| line["message"] == "ready"));
        for private in
            [SECRET, ADMIN_TOKEN, JWT_SECRET, "ann@", "horse", ann.token.as_ref().unwrap()]
        {
            assert!(!log.contains(private), "{log}");
        }
    }
}

#[tokio::test]
async fn the_api_is_documented_on_a_page_of_its_own() {
    let app = Setup::standalone().start().await;
    let document = app.gateway(0).get("//openapi.json").await;
    for reference in document.text.split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document.json["components"]["schemas"][name].is_object(), "{name} is not defined");
    }
    insta::assert_snapshot!("openapi", serde_json::to_string_pretty(&document.json).unwrap());
    assert!(app.gateway(0).get("//docs/").await.text.contains("swagger-ui"));
    assert!(
        app.gateway(0).get("//docs/swagger-initializer.js").await.text.contains("/openapi.json")
    );
}
