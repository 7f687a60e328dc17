use std::sync::Arc;

use seckill_gateway::submit::{CommitSubmitter, QueueSubmitter, Submitter};
use seckill_order::OrderService;
use seckill_platform::{
    amqp::{Broker, Topic},
    database::Database,
    grpc::RpcChannel,
    lifecycle::Lifecycle,
    metrics::Metrics,
};
use seckill_proto::{
    CreateSalesRequest, FindOrdersRequest, Item, NewSale, Terms, Variant, Visibility,
    catalog_client::CatalogClient, new_sale::Of, orders_client::OrdersClient,
};
use serde_json::json;
use tokio::sync::Notify;

use super::{Kept, mysql_database, sqlite_database};
use crate::{
    harness::{Queues, SECRET, Sale, eventually},
    recovery::kill_message,
};

on_both_sides!(queue, commit: what_is_submitted_becomes_one_order_however_often_it_is_sent);

struct Side {
    submitter: Box<dyn Submitter>,
    order_service: RpcChannel,
    _kept: Kept,
}

fn order_service(database: Database) -> (OrderService, RpcChannel) {
    let service = OrderService::start(
        database,
        Arc::new(Notify::new()),
        seckill_order::Settings::new(SECRET.parse().unwrap()),
        &Lifecycle::default(),
        &Metrics::default(),
    );
    let channel = RpcChannel::in_process(service.services());
    (service, channel)
}

impl Side {
    async fn queue() -> Self {
        let ((database, kept), queues, lifecycle) =
            (mysql_database().await, Queues::new(), Lifecycle::default());
        let (service, order_service) = order_service(database);
        let broker = Broker::new(&queues.url, &queues.prefix).unwrap();
        broker.consume(Topic::Kills, service.kill_handler(), &lifecycle, &Metrics::default());
        let publisher = broker.publisher(Topic::Kills, &lifecycle);
        publisher.connected().await;
        Self {
            submitter: Box::new(QueueSubmitter(publisher)),
            order_service,
            _kept: Box::new((kept, queues)),
        }
    }

    async fn commit() -> Self {
        let (database, _kept) = sqlite_database().await;
        let (_, order_service) = order_service(database);
        Self {
            submitter: Box::new(CommitSubmitter::new(order_service.clone()).unwrap()),
            order_service,
            _kept,
        }
    }
}

async fn what_is_submitted_becomes_one_order_however_often_it_is_sent(side: &Side) {
    let mut catalog = CatalogClient::new(side.order_service.clone());
    let terms = Terms {
        currency: "USD".into(),
        ends_at_ms: 1,
        max_quantity: 1,
        pay_within_secs: 600,
        visibility: Visibility::Public.into(),
        time_zone: "UTC".into(),
        ..Default::default()
    };
    let variants = vec![Variant { stock: 9, ..Default::default() }];
    let item = Of::Item(Item { name: "Shoe".into(), ..Default::default() });
    let sales = vec![NewSale { of: Some(item), terms: Some(terms), variants }];
    let created = catalog.create_sales(CreateSalesRequest { sales, ..Default::default() }).await;
    let created = created.unwrap().into_inner().sales.remove(0);
    let sale = json!({ "id": created.id.to_string(), "variants": [{ "id": created.variants[0].id.to_string() }] });
    let sale = Sale::from_json(sale);

    for id in [1, 1, 2, 1, 3] {
        side.submitter
            .submit(seckill_proto::KillBatch { sales: vec![kill_message(&sale, id, id as usize)] })
            .await
            .unwrap();
    }
    let ids: Vec<i64> = eventually("the last is committed", async || {
        let request =
            FindOrdersRequest { sale_id: Some(created.id), limit: 10, ..Default::default() };
        let list =
            OrdersClient::new(side.order_service.clone()).find_orders(request).await.unwrap();
        let ids: Vec<i64> = list.get_ref().orders.iter().map(|order| order.id).collect();
        ids.contains(&3).then_some(ids)
    })
    .await;
    assert_eq!(ids, [1, 2, 3]);
}
