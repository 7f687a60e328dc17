//! Codes that are shown to a buyer, and presented at a door or a till.

use seckill_domain::{Code, Order, Sale, door};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    event::EventView, operator_order::OperatorOrderView, order::CodeView, scalars::Id,
    scalars::Time,
};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PicturedCodes {
    pub items: Vec<PicturedCode>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PicturedCode {
    #[serde(flatten)]
    pub code: CodeView,
    /// A `data:` address of the QR code, in SVG. It holds the code and nothing else.
    pub qr: String,
}

/// A code goes in a body, so that no proxy logs it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Presented {
    /// A generated code may be typed in lower case and without its dashes.
    pub code: String,
    /// With it, a code of another sale is not found.
    pub sale_id: Option<Id>,
    /// Names one redemption, so that it is safe to send again.
    pub reference: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CodeWithOrder {
    #[serde(flatten)]
    pub code: CodeView,
    /// For the role `door`, without its buyer, details, payments and other codes.
    pub order: OperatorOrderView,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<DoorTicket>,
}

/// All that a door shows of a code.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DoorTicket {
    pub code: String,
    /// `valid`, `used` or `refunded`. In the answer to a redemption it is `used`.
    pub state: String,
    pub sale_id: Id,
    pub item_name: String,
    pub variant_name: String,
    pub attendee: Option<String>,
    pub redeemed_at: Option<Time>,
    /// The operator's name.
    pub redeemed_by: Option<String>,
    pub event: Option<EventView>,
    pub time_zone: String,
}

impl DoorTicket {
    pub fn new(sale: &Sale, order: &Order, code: &Code) -> Self {
        let rules = &sale.terms.rules;
        Self {
            code: code.text.clone(),
            state: door::verdict(order, code).name().into(),
            sale_id: sale.id.into(),
            item_name: order.item_name.clone(),
            variant_name: order.variant_name.clone(),
            attendee: door::attendee(rules, order, code).map(Into::into),
            redeemed_at: code.redeemed_at_ms.map(Time),
            redeemed_by: code.redeemed_by.clone(),
            event: rules.event.clone().map(Into::into),
            time_zone: sale.terms.time_zone.clone(),
        }
    }
}

/// It goes in a body, so that no proxy logs the name.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Guest {
    pub sale_id: Id,
    /// Any parts of the attendee's name, or the buyer's whole e-mail.
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FoundTickets {
    /// Of the first 20 orders that match.
    pub items: Vec<DoorTicket>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Scanned {
    /// Null if the picture has no QR code that can be read.
    #[schema(required)]
    pub code: Option<String>,
}

/// A sale that has codes.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct DoorEvent {
    pub sale_id: Id,
    pub name: String,
    pub event: Option<EventView>,
    pub time_zone: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct DoorEvents {
    pub items: Vec<DoorEvent>,
}
