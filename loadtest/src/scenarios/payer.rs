//! Pays for an order.

use std::time::Instant;

use http::StatusCode;
use seckill_api::{Callback, CallbackType, OrderView};
use seckill_platform::{
    api_client::ApiClient,
    clock,
    signatures::{
        HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, SigningKey,
    },
};
use serde_json::to_string;
use url::{Position, Url};

use crate::{crowd::Lane, message::Call};

#[derive(Clone)]
pub struct Payer {
    /// With the operators' token.
    pub api: ApiClient,
    pub payment_key: Option<SigningKey>,
}

impl Payer {
    /// As the shop's checkout would if its key is known, or else in the sandbox, or else by hand.
    pub async fn pay(
        &self,
        lane: &mut Lane,
        order: &OrderView,
        payment_url: Option<&str>,
    ) -> anyhow::Result<()> {
        let (sale_id, order_id) = (order.sale_id, order.id);
        if let Some(key) = &self.payment_key {
            let (id, now_secs) = (format!("loadtest-{order_id}"), clock::now_ms() / 1000);
            let report = to_string(&Callback {
                r#type: CallbackType::PaymentSucceeded,
                payment_id: id.clone(),
                sale_id,
                order_id,
                amount: order.amount,
                currency: order.currency.clone(),
                refund_id: None,
            })?;
            let timestamp = now_secs.to_string();
            let signature = key.sign(&id, now_secs, &report);
            let headers = &[
                (HEADER_WEBHOOK_ID, &*id),
                (HEADER_WEBHOOK_TIMESTAMP, &timestamp),
                (HEADER_WEBHOOK_SIGNATURE, &signature),
            ];
            let callback = Call { headers, ..Call::post("/api/v1/payments/callback", &report) };
            return report_payment(lane, callback).await;
        }
        let sandbox = payment_url
            .map(Url::parse)
            .transpose()?
            .filter(|url| url.path().starts_with("/sandbox/"));
        let mark_paid = format!("/api/v1/admin/sales/{sale_id}/orders/{order_id}/mark-paid");
        let call = match &sandbox {
            Some(url) => Call::post(&url[Position::BeforePath..], ""),
            None => Call::post(&mark_paid, "{}").by(self.api.token()),
        };
        report_payment(lane, call).await
    }
}

async fn report_payment(lane: &mut Lane, call: Call<'_>) -> anyhow::Result<()> {
    lane.expect("pay", call, StatusCode::OK).await?;
    lane.tally.lock().paid.add(Instant::now());
    Ok(())
}
