//! A delivery is one mail or one webhook that an event calls for. It holds no personal data: that
//! is fetched at the time of sending.

use seckill_domain::{Event, OrderId, OrderStatus, SaleId};
use seckill_proto::{Channel, DeliveryState};

const MAX_ERROR_CHARS: usize = 200;

/// What is to be sent. It never changes once it is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub channel: Channel,
    pub event: Event,
    pub event_at_ms: i64,
    pub topic: Topic,
    pub traceparent: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Topic {
    Order(OrderVersion),
    Account { id: String, requested_at_ms: i64 },
}

/// An order as an event left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrderVersion {
    pub sale_id: SaleId,
    pub order_id: OrderId,
    pub version: i64,
    pub status: OrderStatus,
    pub refund_due: i64,
}

impl Topic {
    pub fn order(&self) -> Option<OrderVersion> {
        match self {
            Self::Order(order) => Some(*order),
            Self::Account { .. } => None,
        }
    }

    pub fn account_id(&self) -> Option<&str> {
        match self {
            Self::Order(_) => None,
            Self::Account { id, .. } => Some(id),
        }
    }

    /// Tells two events of one kind apart, for the same order or account.
    pub fn version(&self) -> i64 {
        match self {
            Self::Order(order) => order.version,
            Self::Account { requested_at_ms, .. } => *requested_at_ms,
        }
    }
}

impl Notice {
    /// The same on every attempt, so that the receiver can drop a repeat.
    pub fn message_id(&self) -> String {
        let (version, event) = (self.topic.version(), self.event.name());
        match &self.topic {
            Topic::Order(order) => format!("{}-{version}-{event}", order.order_id),
            Topic::Account { id, .. } => format!("{id}-{version}-{event}"),
        }
    }
}

/// A notice, and how far the sending of it has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub id: i64,
    pub notice: Notice,
    pub state: DeliveryState,
    pub attempts: i64,
    pub trying_since_ms: i64,
    pub due_at_ms: Option<i64>,
    pub last_error: Option<String>,
}

/// What became of a claimed delivery. The texts hold no personal data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// There is nobody to send it to, or it is no longer true.
    Skipped,
    Failed(String),
    Deferred {
        until_ms: i64,
        error: String,
    },
    /// No answer yet. Nobody else is to send it meanwhile.
    OnItsWay {
        until_ms: i64,
    },
}

impl Delivery {
    pub fn new(id: i64, notice: Notice, now_ms: i64) -> Self {
        let (state, due_at_ms) = (DeliveryState::Pending, Some(now_ms));
        Self {
            id,
            notice,
            state,
            attempts: 0,
            trying_since_ms: now_ms,
            due_at_ms,
            last_error: None,
        }
    }

    pub fn is_due(&self, now_ms: i64) -> bool {
        self.due_at_ms.is_some_and(|at_ms| at_ms <= now_ms)
    }

    /// Of two workers that have both tried it, the first to settle it wins.
    pub fn settle(&mut self, outcome: &Outcome) {
        if self.state != DeliveryState::Pending {
            return;
        }
        let error;
        (self.state, self.due_at_ms, error) = match outcome {
            Outcome::Sent => (DeliveryState::Sent, None, None),
            Outcome::Skipped => (DeliveryState::Skipped, None, None),
            Outcome::Failed(error) => (DeliveryState::Failed, None, Some(error)),
            Outcome::Deferred { until_ms, error } => {
                (DeliveryState::Pending, Some(*until_ms), Some(error))
            }
            Outcome::OnItsWay { until_ms } => (DeliveryState::Pending, Some(*until_ms), None),
        };
        self.attempts += i64::from(!matches!(outcome, Outcome::Skipped | Outcome::OnItsWay { .. }));
        if let Some(error) = error {
            self.last_error = Some(error.chars().take(MAX_ERROR_CHARS).collect());
        }
    }

    /// It gets the whole time for retries again.
    pub fn resend(&mut self, now_ms: i64) {
        (self.state, self.trying_since_ms, self.due_at_ms) =
            (DeliveryState::Pending, now_ms, Some(now_ms));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Receivers remember these, so a new release must not change them.
    #[test]
    fn a_message_id_names_the_order_or_the_account_with_its_version_and_the_event() {
        let id = |event, topic| {
            let traceparent = String::new();
            Notice { channel: Channel::Mail, event, event_at_ms: 0, topic, traceparent }
                .message_id()
        };
        let order = OrderVersion {
            sale_id: SaleId(1),
            order_id: OrderId(7),
            version: 2,
            status: OrderStatus::Paid,
            refund_due: 0,
        };
        assert_eq!(id(Event::Paid, Topic::Order(order)), "7-2-paid");
        let account = Topic::Account { id: "ann".into(), requested_at_ms: 90 };
        assert_eq!(id(Event::VerifyEmail, account), "ann-90-verify_email");
    }

    #[test]
    fn only_a_pending_delivery_takes_an_outcome() {
        let topic = Topic::Account { id: "ann".into(), requested_at_ms: 90 };
        let (channel, event, traceparent) = (Channel::Mail, Event::VerifyEmail, String::new());
        let mut delivery =
            Delivery::new(1, Notice { channel, event, event_at_ms: 90, topic, traceparent }, 100);
        delivery.settle(&Outcome::Deferred { until_ms: 200, error: "é".repeat(300) });
        assert!(!delivery.is_due(199) && delivery.is_due(200));
        assert_eq!(delivery.last_error, Some("é".repeat(200)));

        delivery.settle(&Outcome::Sent);
        delivery.settle(&Outcome::Failed("late".into()));
        assert_eq!((delivery.state, delivery.attempts), (DeliveryState::Sent, 2));
        delivery.resend(500);
        assert!(delivery.is_due(500));
    }
}
