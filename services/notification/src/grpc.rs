//! The delivery log, for operators.

use futures_util::future::try_join_all;
use seckill_domain::{OrderId, SaleId, limits::MAX_PAGE};
use seckill_platform::database::{Database, DatabaseError};
use seckill_proto::{
    self as proto, Backlogs, CountDeliveriesRequest, DeliveryCounts, DeliveryList,
    GetBacklogsRequest, ListDeliveriesRequest, ResendAllRequest, ResendAllResponse, ResendRequest,
    deliveries_server::Deliveries, outbox_server::Outbox,
};
use tonic::{Request, Response, Status};

use crate::{
    backlog::Watched,
    store::log::{self, Count, Filter},
};

#[derive(Clone)]
pub struct DeliveriesService {
    pub database: Database,
    pub watched: Vec<Watched>,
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
            channel: None,
        };
        let limit = request.limit.clamp(1, MAX_PAGE as i64 + 1) as usize;
        let deliveries = log::list(&self.database, filter, request.after_id, limit)
            .await
            .map_err(unavailable)?;
        Ok(Response::new(DeliveryList {
            deliveries: deliveries.into_iter().map(Into::into).collect(),
        }))
    }

    async fn count_deliveries(
        &self,
        request: Request<CountDeliveriesRequest>,
    ) -> Result<Response<DeliveryCounts>, Status> {
        let sale_id = SaleId(request.get_ref().sale_id);
        let counts = log::count(&self.database, sale_id).await.map_err(unavailable)?;
        Ok(Response::new(DeliveryCounts { counts: counts.into_iter().map(Into::into).collect() }))
    }

    async fn resend(
        &self,
        request: Request<ResendRequest>,
    ) -> Result<Response<proto::Delivery>, Status> {
        let delivery =
            log::resend(&self.database, request.get_ref().id).await.map_err(unavailable)?;
        let delivery = delivery.ok_or_else(|| Status::not_found("there is no such delivery"))?;
        Ok(Response::new(delivery.into()))
    }
}

#[tonic::async_trait]
impl Outbox for DeliveriesService {
    async fn get_backlogs(
        &self,
        _: Request<GetBacklogsRequest>,
    ) -> Result<Response<Backlogs>, Status> {
        let backlogs = try_join_all(self.watched.iter().map(Watched::backlog)).await;
        Ok(Response::new(Backlogs { backlogs: backlogs.map_err(unavailable)? }))
    }

    async fn resend_all(
        &self,
        request: Request<ResendAllRequest>,
    ) -> Result<Response<ResendAllResponse>, Status> {
        let request = request.into_inner();
        let filter = Filter {
            sale_id: request.sale_id.map(SaleId),
            order_id: None,
            state: Some(request.state()),
            channel: request.channel.map(|_| request.channel()),
        };
        let page = log::resend_page(&self.database, filter, request.after_id).await;
        let (changed, last_id) = page.map_err(unavailable)?;
        Ok(Response::new(ResendAllResponse { changed: changed as i64, last_id }))
    }
}

impl From<Count> for proto::DeliveryCount {
    fn from(Count { channel, event, state, count }: Count) -> Self {
        let event = proto::Event::from(event).into();
        Self { channel: channel.into(), event, state: state.into(), count }
    }
}
