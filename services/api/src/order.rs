//! An order, as its buyer sees it.

use std::{borrow::Cow, collections::BTreeMap};

use seckill_domain::{Change, Code, Order};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    checkout::TaxView,
    details::PostalAddressView,
    refund::GrantedRefund,
    scalars::{Id, Time},
    shipment::ShipmentView,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct PurchaseRequest {
    #[serde(default)]
    #[schema(required)]
    pub pass: String,
    /// May be left out if the sale has one variant.
    pub variant_id: Option<Id>,
    #[schema(minimum = 1, default = 1)]
    pub quantity: Option<i64>,
    /// The price of a unit as the buyer saw it. If it is now higher, the answer is 409 `price_changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_price: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Order)]
pub struct OrderView {
    pub id: Id,
    pub sale_id: Id,
    pub variant_id: Id,
    pub sku: Option<String>,
    #[schema(
        pattern = "^(queued|unpaid|paid|fulfilled|cancelled|expired|refunded|rejected)$",
        example = "unpaid"
    )]
    pub status: Cow<'static, str>,
    /// 0 while queued; rises with each change.
    pub version: i64,
    /// As it was bought.
    pub quantity: i64,
    /// What to charge: goods, shipping, and tax if it is not included.
    pub amount: i64,
    pub currency: String,
    pub created_at: Time,
    pub pay_by: Option<Time>,
    pub paid_at: Option<Time>,
    /// Why it was rejected: `sold_out` or `already_ordered`.
    pub reason: Option<String>,
    /// What is owed back to the buyer in the order's currency.
    pub refund_due: i64,
    pub metadata: BTreeMap<String, String>,
    /// How the buyer came by it: `purchase`, `waiting_list` or `raffle`.
    pub source: Cow<'static, str>,
    /// Of a red packet, once the order is committed.
    pub share: Option<i64>,
    /// One for each unit, once it is paid, in a sale that has codes.
    pub codes: Vec<CodeView>,
    #[serde(default)]
    pub goods_amount: i64,
    /// 0 until the address is given.
    #[serde(default)]
    pub shipping_amount: i64,
    #[serde(default)]
    pub tax_amount: i64,
    /// The rate when the order was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tax: Option<TaxView>,
    /// From the moment that a refund is granted.
    #[serde(default)]
    pub refunded_amount: i64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refunds: Vec<GrantedRefund>,
    /// Present while the buyer has yet to give details that the sale requires.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_details: bool,
    #[serde(default)]
    pub address: Option<PostalAddressView>,
    #[schema(value_type = Object)]
    #[serde(default)]
    pub answers: BTreeMap<String, serde_json::Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms_accepted_at: Option<Time>,
    /// As they were when it was bought.
    #[serde(default)]
    pub item_name: String,
    #[serde(default)]
    pub variant_name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shipment: Option<ShipmentView>,
}

impl From<Order> for OrderView {
    fn from(mut order: Order) -> Self {
        let (details, bill) =
            (order.details.take().map(|details| *details).unwrap_or_default(), order.bill());
        Self {
            quantity: order.bought_quantity(),
            goods_amount: order.goods_amount(),
            shipping_amount: bill.shipping_amount,
            tax_amount: bill.tax_amount,
            tax: bill.tax.map(Into::into),
            refunded_amount: order.refunded_amount(),
            refunds: bill.refunds.iter().map(Into::into).collect(),
            needs_details: bill.needs_details,
            shipment: bill.shipment.clone().map(Into::into),
            address: details.address.map(Into::into),
            answers: details.answers,
            terms_accepted_at: details.terms_accepted_at_ms.map(Time),
            id: order.id.into(),
            sale_id: order.sale_id.into(),
            variant_id: order.variant_id.into(),
            sku: order.sku,
            item_name: order.item_name,
            variant_name: order.variant_name,
            status: order.status.name().into(),
            version: order.version,
            amount: order.total.amount,
            currency: order.total.currency,
            created_at: Time(order.created_at_ms),
            pay_by: order.pay_by_ms.map(Time),
            paid_at: order.paid_at_ms.map(Time),
            reason: order.reason,
            refund_due: order.refund_due,
            metadata: order.metadata,
            source: order.source.name().into(),
            share: order.share,
            codes: order.codes.into_iter().map(Into::into).collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Code)]
pub struct CodeView {
    pub code: String,
    pub redeemed_at: Option<Time>,
    /// Present if this unit alone was refunded. The code is then no longer valid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refunded_at: Option<Time>,
}

impl From<Code> for CodeView {
    fn from(code: Code) -> Self {
        Self {
            code: code.text,
            redeemed_at: code.redeemed_at_ms.map(Time),
            refunded_at: code.refunded_at_ms.map(Time),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CurrentOrder {
    #[schema(required)]
    pub order: Option<OrderView>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
pub struct OrderPatch {
    /// Replaces the order's: up to 100 entries and 4 KiB, such as a name and an address.
    pub metadata: BTreeMap<String, String>,
}

impl From<OrderPatch> for Change {
    fn from(patch: OrderPatch) -> Self {
        Self::SetMetadata(patch.metadata)
    }
}

#[cfg(test)]
mod tests {
    use seckill_domain::{Money, OrderId, SaleId, VariantId};

    use super::*;

    #[test]
    fn a_queued_order_has_every_field_and_null_for_what_is_not_known_yet() {
        let order = Order {
            id: OrderId(3),
            sale_id: SaleId(1),
            variant_id: VariantId(2),
            quantity: 1,
            total: Money::new(500, "USD"),
            created_at_ms: 1_000,
            ..Order::default()
        };
        let expected = concat!(
            r#"{"id":"3","sale_id":"1","variant_id":"2","sku":null,"status":"queued","version":0,"#,
            r#""quantity":1,"amount":500,"currency":"USD","created_at":"1970-01-01T00:00:01Z","#,
            r#""pay_by":null,"paid_at":null,"reason":null,"refund_due":0,"metadata":{},"#,
            r#""source":"purchase","share":null,"codes":[],"goods_amount":500,"shipping_amount":0,"#,
            r#""tax_amount":0,"refunded_amount":0,"address":null,"answers":{},"#,
            r#""item_name":"","variant_name":""}"#,
        );
        assert_eq!(serde_json::to_string(&OrderView::from(order)).unwrap(), expected);
    }
}
