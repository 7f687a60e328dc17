//! An order, as operators and webhooks see it.

use std::borrow::Cow;

use seckill_domain::{HistoryEntry, Order};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    buyer::id_and_email,
    order::OrderView,
    payment::PaymentView,
    refund::{DisputeView, TransferView},
    scalars::Time,
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = OperatorOrder)]
pub struct OperatorOrderView {
    #[serde(flatten)]
    pub order: OrderView,
    /// The subject of the shop's JWT, or a local account's id; null once erased.
    pub buyer: Option<String>,
    /// Which of the two: `shop` or `account`.
    pub buyer_kind: Cow<'static, str>,
    pub email: Option<String>,
    /// In a list: the name in the delivery address, or else the account's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub customer_name: Option<String>,
    pub payments: Vec<PaymentView>,
    /// Money on its way back, or gone back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transfers: Vec<TransferView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disputes: Vec<DisputeView>,
    /// Why a provider refused to take the last payment that was begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payment_error: Option<String>,
}

impl From<Order> for OperatorOrderView {
    fn from(mut order: Order) -> Self {
        let payments = order.payments.drain(..).map(Into::into).collect();
        let buyer_kind = order.buyer.as_ref().map_or("unspecified", |buyer| buyer.kind.name());
        let (buyer, email) = id_and_email(order.buyer.take());
        let bill = order.bill();
        Self {
            transfers: bill.transfers.iter().map(Into::into).collect(),
            disputes: bill.disputes.iter().map(Into::into).collect(),
            payment_error: bill.sessions.last().and_then(|session| session.error.clone()),
            order: order.into(),
            buyer,
            buyer_kind: buyer_kind.into(),
            customer_name: None,
            email,
            payments,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct OrderWithHistory {
    #[serde(flatten)]
    pub order: OperatorOrderView,
    pub history: Vec<HistoryView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = HistoryEntry)]
pub struct HistoryView {
    pub version: i64,
    pub at: Time,
    pub action: String,
    /// After the action.
    pub status: Cow<'static, str>,
    /// `buyer`, `checkout`, `sandbox`, `stripe`, `alipay`, `system` or `operator:NAME`.
    pub actor: String,
}

impl From<HistoryEntry> for HistoryView {
    fn from(HistoryEntry { version, at_ms, action, status, actor }: HistoryEntry) -> Self {
        Self { version, at: Time(at_ms), action, status: status.name().into(), actor }
    }
}

#[cfg(test)]
mod tests {
    use seckill_domain::{
        Buyer, BuyerKind, Code, Money, OrderId, OrderSource, OrderStatus, Payment, PaymentState,
        SaleId, VariantId,
    };
    use serde_json::{from_value, json};

    use super::*;

    fn paid_order(buyer_id: &str, email: Option<&str>) -> OperatorOrderView {
        let (id, email) = (buyer_id.into(), email.map(Into::into));
        OperatorOrderView::from(Order {
            id: OrderId(3),
            sale_id: SaleId(1),
            variant_id: VariantId(2),
            sku: Some("CAP-M".into()),
            buyer_key: [9; 16],
            buyer: Some(Buyer { kind: BuyerKind::Shop, id, email, locale: None }),
            status: OrderStatus::Paid,
            version: 4,
            quantity: 5,
            total: Money::new(500, "USD"),
            created_at_ms: 1_000,
            pay_by_ms: Some(9_000),
            paid_at_ms: Some(2_000),
            reason: None,
            refund_due: 70,
            metadata: [("name".into(), "Ann".into())].into(),
            payments: vec![Payment {
                id: "pay_1".into(),
                money: Money::new(70, "EUR"),
                state: PaymentState::RefundDue,
                received_at_ms: 3_000,
                changed_at_ms: 4_000,
                ..Payment::default()
            }],
            source: OrderSource::WaitingList,
            share: Some(8),
            codes: vec![Code {
                text: "AB-CD".into(),
                redeemed_at_ms: Some(5_000),
                ..Code::default()
            }],
            item_name: "Cap".into(),
            variant_name: "M".into(),
            bill: None,
            details: None,
        })
    }

    #[test]
    fn operators_see_an_order_with_its_buyer_and_its_payments() {
        let at = |secs| format!("1970-01-01T00:00:0{secs}Z");
        let expected = json!({
            "id": "3", "sale_id": "1", "variant_id": "2", "sku": "CAP-M", "status": "paid",
            "version": 4, "quantity": 5, "amount": 500, "currency": "USD",
            "created_at": at(1), "pay_by": at(9), "paid_at": at(2), "reason": null,
            "refund_due": 70, "metadata": { "name": "Ann" }, "source": "waiting_list", "share": 8,
            "codes": [{ "code": "AB-CD", "redeemed_at": at(5) }],
            "goods_amount": 500, "shipping_amount": 0, "tax_amount": 0, "refunded_amount": 0,
            "address": null, "answers": {}, "item_name": "Cap", "variant_name": "M",
            "buyer": "ann", "buyer_kind": "shop", "email": "ann@example.com",
            "payments": [{
                "id": "pay_1", "amount": 70, "currency": "EUR", "state": "refund_due",
                "received_at": at(3), "changed_at": at(4), "promised": 70, "owed": 70,
            }],
        });
        assert_eq!(json!(paid_order("ann", Some("ann@example.com"))), expected);
    }

    #[test]
    fn an_erased_buyer_is_null() {
        assert_eq!(paid_order("", None).buyer, None);
    }

    #[test]
    fn a_reader_takes_fields_and_statuses_that_it_does_not_know() {
        let mut newer = json!(paid_order("ann", None));
        (newer["parcel"], newer["status"]) = (json!({}), json!("shipped"));
        assert_eq!(from_value::<OperatorOrderView>(newer).unwrap().order.status, "shipped");
    }
}
