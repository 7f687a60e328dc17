//! The calls to the notification service, which keeps the log of mails and webhooks.

use std::time::Duration;

use seckill_api::{CountView, DeliveryView, Id, ResendAll, Time};
use seckill_domain::{OrderId, Refusal, SaleId};
use seckill_platform::grpc::RpcChannel;
use seckill_proto::{
    Channel, CountDeliveriesRequest, Delivery, DeliveryCount, DeliveryState, GetBacklogsRequest,
    ListDeliveriesRequest, Named, ResendAllRequest, ResendRequest,
    deliveries_client::DeliveriesClient, outbox_client::OutboxClient,
};
use tonic::{Code, Status};

use super::{Unavailable, order_client::CallError};

type Result<T> = std::result::Result<T, CallError>;

/// For a call that may go through the whole log.
const SCAN_DEADLINE: Duration = Duration::from_secs(60);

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
        Ok(Self { sale_id, order_id, state: state.map(state_named).transpose()? })
    }
}

fn state_named(name: &str) -> std::result::Result<DeliveryState, Refusal> {
    DeliveryState::from_name(name).ok_or_else(|| Refusal::invalid("state: there is no such state"))
}

/// A checked [`ResendAll`].
pub struct Resending(ResendAllRequest);

impl Resending {
    pub fn new(asked: &ResendAll) -> std::result::Result<Self, Refusal> {
        let state = state_named(&asked.state)?;
        if matches!(state, DeliveryState::Sent | DeliveryState::Skipped) && asked.sale_id.is_none()
        {
            return Err(Refusal::invalid(
                "sale_id: name the sale whose messages are to be repeated",
            ));
        }
        let unknown = || Refusal::invalid("channel: must be mail or webhook");
        let channel =
            asked.channel.as_deref().map(|name| Channel::from_name(name).ok_or_else(unknown));
        Ok(Self(ResendAllRequest {
            state: state.into(),
            sale_id: asked.sale_id.map(|Id(id)| id),
            channel: channel.transpose()?.map(Into::into),
            after_id: 0,
        }))
    }
}

/// What waits to be sent on one channel.
#[derive(Default)]
pub struct Backlog {
    pub is_mail: bool,
    pub waiting: i64,
    pub oldest_age: Duration,
    pub last_error: Option<String>,
    /// Whether the last try has failed.
    pub is_failing: bool,
    pub is_folder: bool,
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
        order_id: delivery
            .order_id
            .filter(|_| delivery.event() != seckill_proto::Event::Announcement)
            .map(Id),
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

    /// Gives how many there were.
    pub async fn resend_all(&self, Resending(mut request): Resending) -> Result<i64> {
        let (mut outbox, mut changed) = (OutboxClient::new(self.0.with_deadline(SCAN_DEADLINE)), 0);
        loop {
            let page = outbox.resend_all(request).await.map_err(failure)?.into_inner();
            changed += page.changed;
            let Some(last_id) = page.last_id else { return Ok(changed) };
            request.after_id = last_id;
        }
    }

    /// `None` if the service does not answer in time.
    pub async fn backlogs_within(&self, deadline: Duration) -> Option<Vec<Backlog>> {
        let answer = OutboxClient::new(self.0.with_deadline(deadline))
            .get_backlogs(GetBacklogsRequest {})
            .await;
        let backlogs = match answer {
            Ok(answer) => answer.into_inner().backlogs,
            // It is up, and of the last release.
            Err(status) if status.code() == Code::Unimplemented => Vec::new(),
            Err(_) => return None,
        };
        let read = |each: seckill_proto::Backlog| Backlog {
            is_mail: each.channel() == Channel::Mail,
            waiting: each.waiting,
            oldest_age: Duration::from_millis(each.oldest_age_ms.unsigned_abs()),
            last_error: each.last_error,
            is_failing: each.is_failing,
            is_folder: each.is_folder,
        };
        Some(backlogs.into_iter().map(read).collect())
    }
}
