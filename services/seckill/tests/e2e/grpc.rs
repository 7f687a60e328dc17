use std::time::Duration;

use futures_util::stream;
use seckill_platform::database::sql;
use seckill_proto::{
    ListCurrentSalesRequest, catalog_client::CatalogClient, ledger_client::LedgerClient,
};
use serde_json::json;
use tonic::{Code, transport::Channel};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use crate::{
    harness::{App, SECRET, Setup},
    recovery::kill_message,
};

async fn anonymous(app: &App, role: &str) -> Channel {
    let url = format!("http://127.0.0.1:{}", app.service(role).port);
    Channel::from_shared(url).unwrap().connect().await.unwrap()
}

#[tokio::test]
async fn a_call_needs_the_key_derived_from_the_secret() {
    let app = Setup::servers().start().await;
    let request = ListCurrentSalesRequest::default();
    CatalogClient::new(app.order_link(SECRET)).list_current_sales(request).await.unwrap();

    let mut stranger = CatalogClient::new(app.order_link(&"x".repeat(32)));
    assert_eq!(
        stranger.list_current_sales(request).await.unwrap_err().code(),
        Code::Unauthenticated
    );
    let mut nobody = CatalogClient::new(anonymous(&app, "order").await);
    assert_eq!(nobody.list_current_sales(request).await.unwrap_err().code(), Code::Unauthenticated);
}

#[tokio::test]
async fn health_and_reflection_are_open() {
    let app = Setup::servers().start().await;
    for (role, service) in [("order", ""), ("order", "seckill.v1.Ledger"), ("notification", "")] {
        let mut health = HealthClient::new(anonymous(&app, role).await);
        let answer = health.check(HealthCheckRequest { service: service.into() }).await.unwrap();
        assert_eq!(answer.into_inner().status(), ServingStatus::Serving);
    }

    let list = MessageRequest::ListServices(String::new());
    let request = ServerReflectionRequest { host: String::new(), message_request: Some(list) };
    let mut reflection = ServerReflectionClient::new(anonymous(&app, "order").await);
    let mut answers =
        reflection.server_reflection_info(stream::iter([request])).await.unwrap().into_inner();
    let answer = answers.message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::ListServicesResponse(list)) = answer else { panic!("{answer:?}") };
    assert!(list.service.iter().any(|service| service.name == "seckill.v1.Catalog"));
}

#[tokio::test]
async fn a_frozen_order_service_costs_a_deadline_and_not_a_hang() {
    let app = Setup::servers().start().await;
    let channel = app.order_link(SECRET).with_deadline(Duration::from_millis(200));
    app.service("order").process.signal("STOP");
    let error = CatalogClient::new(channel)
        .list_current_sales(ListCurrentSalesRequest::default())
        .await
        .unwrap_err();
    assert_eq!(error.code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn callers_that_hang_up_in_mid_transaction_leave_no_lock_and_no_half_order() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({ "stock": 1_000, "send_mail": false })).await;
    let ledger = LedgerClient::new(app.order_link(SECRET));
    // Hanging up later and later strikes each step of the transaction.
    for number in 1..=300 {
        let (mut ledger, message) = (ledger.clone(), kill_message(&sale, number, number as usize));
        let _ =
            tokio::time::timeout(Duration::from_micros(number as u64 * 30), ledger.commit(message))
                .await;
    }
    for number in 1..=300 {
        ledger.clone().commit(kill_message(&sale, number, number as usize)).await.unwrap();
    }
    assert_eq!(app.count(sql("SELECT COUNT(*) AS n FROM orders")).await, 300);
    assert_eq!(app.books(&sale).await, [700, 300, 0]);
}
