//! The calls to the notification service, which keeps the log of mails and webhooks.

use std::time::Duration;

use seckill_api::{CountView, DeliveryView, Id, Time};
use seckill_domain::{OrderId, Refusal, SaleId};
use seckill_platform::grpc::RpcChannel;
use seckill_proto::{
    CountDeliveriesRequest, Delivery, DeliveryCount, DeliveryState, ListDeliveriesRequest, Named,
    ResendRequest, deliveries_client::DeliveriesClient,
};
use tonic::{Code, Status};

use super::{Unavailable, order_client::CallError};

type Result<T> = std::result::Result<T, CallError>;

pub struct NotificationClient(RpcChannel);

#[derive(Default)]
pub struct DeliveryFilter {
    sale_id: Option<SaleId>,
    order_id: Option<OrderId>,
    state: Option<DeliveryState>,
}

impl DeliveryFilter {
    pub fn new(
        sale_id: Option<SaleId>,
        order_id: Option<OrderId>,
        state: Option<&str>,
    ) -> std::result::Result<Self, Refusal> {
        let unknown = || Refusal::invalid("state: there is no such state");
        let state = state.map(|name| DeliveryState::from_name(name).ok_or_else(unknown));
        Ok(Self { sale_id, order_id, state: state.transpose()? })
    }
}

fn failure(status: Status) -> CallError {
    if status.code() == Code::NotFound {
        return status.into();
    }
    Unavailable { summary: "the notification service cannot answer", ..status.into() }.into()
}

fn view(delivery: Delivery) -> DeliveryView {
    DeliveryView {
        id: Id(delivery.id),
        channel: delivery.channel().name().into(),
        event: delivery.event().name().into(),
        state: delivery.state().name().into(),
        event_at: Time(delivery.event_at_ms),
        sale_id: delivery.sale_id.map(Id),
        order_id: delivery.order_id.map(Id),
        account_id: delivery.account_id,
        attempts: delivery.attempts,
        next_attempt_at: delivery.due_at_ms.map(Time),
        last_error: delivery.last_error,
    }
}

impl NotificationClient {
    pub fn new(channel: RpcChannel) -> Self {
        Self(channel)
    }

    fn deliveries(&self) -> DeliveriesClient<RpcChannel> {
        DeliveriesClient::new(self.0.clone())
    }

    /// Newest first.
    pub async fn list(
        &self,
        filter: DeliveryFilter,
        after_id: Option<i64>,
        limit: usize,
    ) -> Result<Vec<DeliveryView>> {
        let request = ListDeliveriesRequest {
            sale_id: filter.sale_id.map(Into::into),
            order_id: filter.order_id.map(Into::into),
            state: filter.state.map(Into::into),
            limit: limit as i64,
            after_id,
        };
        let list = self.deliveries().list_deliveries(request).await.map_err(failure)?;
        Ok(list.into_inner().deliveries.into_iter().map(view).collect())
    }

    pub async fn count(&self, sale_id: SaleId) -> Result<Vec<CountView>> {
        let request = CountDeliveriesRequest { sale_id: sale_id.0 };
        let counts = self.deliveries().count_deliveries(request).await.map_err(failure)?;
        let view = |each: DeliveryCount| CountView {
            channel: each.channel().name().into(),
            event: each.event().name().into(),
            state: each.state().name().into(),
            count: each.count,
        };
        Ok(counts.into_inner().counts.into_iter().map(view).collect())
    }

    pub async fn resend(&self, id: i64) -> Result<DeliveryView> {
        Ok(view(
            self.deliveries().resend(ResendRequest { id }).await.map_err(failure)?.into_inner(),
        ))
    }

    pub async fn answers_within(&self, deadline: Duration) -> bool {
        Self(self.0.with_deadline(deadline)).list(DeliveryFilter::default(), None, 1).await.is_ok()
    }
}
