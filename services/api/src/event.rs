//! A sale's presale, its event, and calling it off.

use seckill_domain::{CallOff, EventDetails, Presale, SaleChange};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

/// From then until the sale's start, its invitation list and those with an access code can buy.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Presale)]
pub struct PresaleView {
    pub starts_at: Time,
}

impl From<PresaleView> for Presale {
    fn from(view: PresaleView) -> Self {
        Self { starts_at_ms: view.starts_at.0 }
    }
}

impl From<Presale> for PresaleView {
    fn from(presale: Presale) -> Self {
        Self { starts_at: Time(presale.starts_at_ms) }
    }
}

/// What the sale's tickets admit to. Its times are shown in the sale's time zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SaleEvent)]
pub struct EventView {
    pub starts_at: Time,
    pub ends_at: Option<Time>,
    #[serde(default)]
    pub venue: String,
}

impl From<EventView> for EventDetails {
    fn from(EventView { starts_at, ends_at, venue }: EventView) -> Self {
        Self { starts_at_ms: starts_at.0, ends_at_ms: ends_at.map(|time| time.0), venue }
    }
}

impl From<EventDetails> for EventView {
    fn from(EventDetails { starts_at_ms, ends_at_ms, venue }: EventDetails) -> Self {
        Self { starts_at: Time(starts_at_ms), ends_at: ends_at_ms.map(Time), venue }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CallOffRequest {
    /// Why. Everybody is told, and the sale's page shows it.
    pub message: String,
    /// Otherwise orders that have been shipped or handed over stay as they are, unless the sale has an event.
    #[serde(default)]
    pub refund_fulfilled: bool,
}

impl From<CallOffRequest> for SaleChange {
    fn from(CallOffRequest { message, refund_fulfilled }: CallOffRequest) -> Self {
        Self::CallOff(CallOff { at_ms: 0, message, refunds_fulfilled: refund_fulfilled })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CalledOff {
    pub at: Time,
    pub message: String,
}
