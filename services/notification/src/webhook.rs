//! Order events for the shop, as Standard Webhooks.

use std::{collections::BTreeMap, time::Duration};

use async_trait::async_trait;
use reqwest::{Client, StatusCode, header::CONTENT_TYPE, redirect::Policy};
use seckill_platform::{
    clock::{self, to_rfc3339},
    http_client,
    signatures::{
        HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, SigningKey,
    },
};
use seckill_proto::{Channel, Code, Delivery, Named, Order, Payment};
use serde_json::{Value, json};

use crate::carrier::{Carrier, SendError, Subject, message_id};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct WebhookCarrier {
    http: Client,
    url: String,
    key: SigningKey,
}

impl WebhookCarrier {
    /// A redirect is not followed: it would carry buyers' addresses to a host that nobody chose.
    pub fn new(url: &str, key: SigningKey) -> anyhow::Result<Self> {
        let http =
            http_client::builder(url).timeout(ANSWER_TIMEOUT).redirect(Policy::none()).build()?;
        Ok(Self { http, url: url.to_owned(), key })
    }
}

#[async_trait]
impl Carrier for WebhookCarrier {
    fn channel(&self) -> Channel {
        Channel::Webhook
    }

    async fn send(
        &self,
        delivery: &Delivery,
        subject: Option<Subject<'_>>,
    ) -> Result<bool, SendError> {
        let Some(Subject { order, .. }) = subject else { return Ok(false) };
        let body = json!({
            "type": format!("order.{}", delivery.event().name()),
            "timestamp": to_rfc3339(delivery.event_at_ms),
            "data": order_json(&order),
        });
        let (id, now_secs, body) = (message_id(delivery), clock::now_ms() / 1000, body.to_string());
        let request = self
            .http
            .post(&self.url)
            .header(CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_SIGNATURE, self.key.sign_with_each(&id, now_secs, &body))
            .header(HEADER_WEBHOOK_TIMESTAMP, now_secs)
            .header(HEADER_WEBHOOK_ID, id);
        let response = request.body(body).send().await.map_err(|error| {
            SendError::Unreachable(format!(
                "no answer from the webhook receiver: {}",
                http_client::cause(error)
            ))
        })?;
        let answered = format!("the webhook receiver answered {}", response.status().as_u16());
        match response.status() {
            status if status.is_success() => Ok(true),
            StatusCode::GONE => Err(SendError::Refused(answered)),
            StatusCode::TOO_MANY_REQUESTS
            | StatusCode::BAD_GATEWAY
            | StatusCode::SERVICE_UNAVAILABLE => Err(SendError::Unreachable(answered)),
            _ => Err(SendError::Later(answered)),
        }
    }
}

/// The order as the operators' API shows it; a test holds the two together.
fn order_json(order: &Order) -> Value {
    let buyer = order.buyer.clone().unwrap_or_default();
    json!({
        "id": order.id.to_string(),
        "sale_id": order.sale_id.to_string(),
        "variant_id": order.variant_id.to_string(),
        "sku": order.sku,
        "status": order.status().name(),
        "version": order.version,
        "quantity": order.quantity,
        "amount": order.amount,
        "currency": order.currency,
        "created_at": to_rfc3339(order.created_at_ms),
        "pay_by": order.pay_by_ms.map(to_rfc3339),
        "paid_at": order.paid_at_ms.map(to_rfc3339),
        "reason": order.reason,
        "refund_due": order.refund_due,
        "metadata": order.metadata.iter().collect::<BTreeMap<_, _>>(),
        "source": order.source().name(),
        "share": order.share,
        "codes": order.codes.iter().map(code_json).collect::<Value>(),
        "buyer": Some(&buyer.id).filter(|id| !id.is_empty()),
        "buyer_kind": buyer.kind().name(),
        "email": buyer.email,
        "payments": order.payments.iter().map(payment_json).collect::<Value>(),
    })
}

fn code_json(code: &Code) -> Value {
    json!({ "code": code.text, "redeemed_at": code.redeemed_at_ms.map(to_rfc3339) })
}

fn payment_json(payment: &Payment) -> Value {
    json!({
        "id": payment.id,
        "amount": payment.amount,
        "currency": payment.currency,
        "state": payment.state().name(),
        "received_at": to_rfc3339(payment.received_at_ms),
        "changed_at": to_rfc3339(payment.changed_at_ms),
    })
}
