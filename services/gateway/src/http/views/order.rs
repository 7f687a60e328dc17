use std::collections::BTreeMap;

use seckill_proto::{Code, Named, Order, Payment};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Id, Time};

#[derive(Serialize, ToSchema)]
#[schema(as = Order)]
pub struct OrderView {
    id: Id,
    sale_id: Id,
    variant_id: Id,
    sku: Option<String>,
    #[schema(
        pattern = "^(queued|unpaid|paid|fulfilled|cancelled|expired|refunded|rejected)$",
        example = "unpaid"
    )]
    status: &'static str,
    /// 0 while queued; rises with each change.
    version: i64,
    quantity: i64,
    amount: i64,
    currency: String,
    created_at: Time,
    pay_by: Option<Time>,
    paid_at: Option<Time>,
    /// Why it was rejected: `sold_out` or `already_ordered`.
    reason: Option<String>,
    /// The amount owed back to the buyer.
    refund_due: i64,
    metadata: BTreeMap<String, String>,
    /// How the buyer came by it: `purchase`, `waiting_list` or `raffle`.
    source: &'static str,
    /// Of a red packet, once the order is committed.
    share: Option<i64>,
    /// One for each unit, once it is paid, in a sale that has codes.
    codes: Vec<CodeView>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Code)]
pub struct CodeView {
    code: String,
    redeemed_at: Option<Time>,
}

impl From<Code> for CodeView {
    fn from(code: Code) -> Self {
        Self { code: code.text, redeemed_at: code.redeemed_at_ms.map(Time) }
    }
}

impl From<Order> for OrderView {
    fn from(order: Order) -> Self {
        Self {
            status: order.status().name(),
            source: order.source().name(),
            share: order.share,
            codes: order.codes.into_iter().map(Into::into).collect(),
            id: Id(order.id),
            sale_id: Id(order.sale_id),
            variant_id: Id(order.variant_id),
            sku: order.sku,
            version: order.version,
            quantity: order.quantity,
            amount: order.amount,
            currency: order.currency,
            created_at: Time(order.created_at_ms),
            pay_by: order.pay_by_ms.map(Time),
            paid_at: order.paid_at_ms.map(Time),
            reason: order.reason,
            refund_due: order.refund_due,
            metadata: order.metadata.into_iter().collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = OperatorOrder)]
pub struct OperatorOrderView {
    #[serde(flatten)]
    order: OrderView,
    /// The subject of the shop's JWT, or a local account's id; null once erased.
    buyer: Option<String>,
    /// Which of the two: `shop` or `account`.
    buyer_kind: &'static str,
    email: Option<String>,
    payments: Vec<PaymentView>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Payment)]
pub struct PaymentView {
    id: String,
    amount: i64,
    currency: String,
    /// `applied`, `refund_due` or `refunded`.
    state: &'static str,
    received_at: Time,
    changed_at: Time,
}

impl From<Payment> for PaymentView {
    fn from(payment: Payment) -> Self {
        Self {
            state: payment.state().name(),
            id: payment.id,
            amount: payment.amount,
            currency: payment.currency,
            received_at: Time(payment.received_at_ms),
            changed_at: Time(payment.changed_at_ms),
        }
    }
}

impl From<Order> for OperatorOrderView {
    fn from(mut order: Order) -> Self {
        let payments = order.payments.drain(..).map(Into::into).collect();
        let buyer = order.buyer.take().unwrap_or_default();
        Self {
            order: order.into(),
            buyer_kind: buyer.kind().name(),
            buyer: Some(buyer.id).filter(|id| !id.is_empty()),
            payments,
            email: buyer.email,
        }
    }
}
