//! The delivery log, for operators.

use seckill_domain::{OrderId, SaleId, limits::MAX_PAGE};
use seckill_platform::database::{Database, DatabaseError};
use seckill_proto::{
    self as proto, CountDeliveriesRequest, DeliveryCounts, DeliveryList, ListDeliveriesRequest,
    ResendRequest, deliveries_server::Deliveries,
};
use tonic::{Request, Response, Status};

use crate::{
    delivery::Delivery,
    store::{self, Count, Filter},
};

pub struct DeliveriesService {
    pub database: Database,
}

fn unavailable(error: DatabaseError) -> Status {
    Status::unavailable(format!("database: {error}"))
}

#[tonic::async_trait]
impl Deliveries for DeliveriesService {
    async fn list_deliveries(
        &self,
        request: Request<ListDeliveriesRequest>,
    ) -> Result<Response<DeliveryList>, Status> {
        let request = request.into_inner();
        let filter = Filter {
            sale_id: request.sale_id.map(SaleId),
            order_id: request.order_id.map(OrderId),
            state: request.state.map(|_| request.state()),
            after_id: request.after_id,
        };
        let limit = request.limit.clamp(1, MAX_PAGE as i64 + 1);
        let deliveries = store::list(&self.database, filter, limit).await.map_err(unavailable)?;
        Ok(Response::new(DeliveryList {
            deliveries: deliveries.into_iter().map(Into::into).collect(),
        }))
    }

    async fn count_deliveries(
        &self,
        request: Request<CountDeliveriesRequest>,
    ) -> Result<Response<DeliveryCounts>, Status> {
        let sale_id = SaleId(request.get_ref().sale_id);
        let counts = store::count(&self.database, sale_id).await.map_err(unavailable)?;
        Ok(Response::new(DeliveryCounts { counts: counts.into_iter().map(Into::into).collect() }))
    }

    async fn resend(
        &self,
        request: Request<ResendRequest>,
    ) -> Result<Response<proto::Delivery>, Status> {
        let delivery =
            store::make_due(&self.database, request.get_ref().id).await.map_err(unavailable)?;
        let delivery = delivery.ok_or_else(|| Status::not_found("there is no such delivery"))?;
        Ok(Response::new(delivery.into()))
    }
}

impl From<Delivery> for proto::Delivery {
    fn from(delivery: Delivery) -> Self {
        let (order, notice) = (delivery.notice.topic.order(), delivery.notice);
        let status = order.map_or(proto::OrderStatus::Unspecified, |order| order.status.into());
        Self {
            id: delivery.id,
            channel: notice.channel.into(),
            event: proto::Event::from(notice.event).into(),
            event_at_ms: notice.event_at_ms,
            sale_id: order.map(|order| order.sale_id.0),
            order_id: order.map(|order| order.order_id.0),
            account_id: notice.topic.account_id().map(str::to_owned),
            version: notice.topic.version(),
            status: status.into(),
            refund_due: order.map_or(0, |order| order.refund_due),
            state: delivery.state.into(),
            attempts: delivery.attempts,
            trying_since_ms: delivery.trying_since_ms,
            due_at_ms: delivery.due_at_ms,
            last_error: delivery.last_error,
            traceparent: notice.traceparent,
        }
    }
}

impl From<Count> for proto::DeliveryCount {
    fn from(Count { channel, event, state, count }: Count) -> Self {
        let event = proto::Event::from(event).into();
        Self { channel: channel.into(), event, state: state.into(), count }
    }
}
