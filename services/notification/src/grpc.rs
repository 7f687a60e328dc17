//! The delivery log, for operators.

use seckill_platform::database::{Database, DatabaseError};
use seckill_proto::{
    CountDeliveriesRequest, Delivery, DeliveryCounts, DeliveryList, ListDeliveriesRequest,
    MAX_PAGE, ResendRequest, deliveries_server::Deliveries,
};
use tonic::{Request, Response, Status};

use crate::store;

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
        let mut request = request.into_inner();
        request.limit = request.limit.clamp(1, MAX_PAGE as i64 + 1);
        let deliveries = store::list(&self.database, request).await.map_err(unavailable)?;
        Ok(Response::new(DeliveryList { deliveries }))
    }

    async fn count_deliveries(
        &self,
        request: Request<CountDeliveriesRequest>,
    ) -> Result<Response<DeliveryCounts>, Status> {
        let counts =
            store::count(&self.database, request.get_ref().sale_id).await.map_err(unavailable)?;
        Ok(Response::new(DeliveryCounts { counts }))
    }

    async fn resend(&self, request: Request<ResendRequest>) -> Result<Response<Delivery>, Status> {
        let delivery =
            store::make_due(&self.database, request.get_ref().id).await.map_err(unavailable)?;
        delivery.map(Response::new).ok_or_else(|| Status::not_found("there is no such delivery"))
    }
}
