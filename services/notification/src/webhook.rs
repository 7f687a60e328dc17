//! Order events for the shop, as Standard Webhooks.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, StatusCode, Url, header::CONTENT_TYPE, redirect::Policy};
use seckill_api::OrderWebhook;
use seckill_platform::{
    clock, http_client,
    signatures::{
        HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, SigningKey,
    },
};

use crate::{
    delivery::Notice,
    rules,
    transport::{About, SendError, Subject, Transport},
};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
/// An answer is read only so that its connection can be used again.
const MAX_ANSWER_BYTES: usize = 64 * 1024;
/// No secret. With the shop's own, a stand-in could pass what it gets on to the shop.
const REHEARSAL_SECRET: &str = "whsec_c2Vja2lsbCByZWhlYXJzYWw=";

pub struct WebhookTransport {
    http: Client,
    url: Url,
    key: SigningKey,
}

impl WebhookTransport {
    /// A redirect is not followed: it would carry buyers' addresses to a host that nobody chose.
    pub fn new(url: &str, key: SigningKey) -> anyhow::Result<Self> {
        let http =
            http_client::builder(url).timeout(ANSWER_TIMEOUT).redirect(Policy::none()).build()?;
        Ok(Self { http, url: url.parse()?, key })
    }

    /// To a rehearsal's `host:port`, in place of the shop.
    pub(crate) fn to_stand_in(address: &str) -> anyhow::Result<Self> {
        Self::new(
            &format!("http://{address}/seckill-rehearsal"),
            SigningKey::new(REHEARSAL_SECRET)?,
        )
    }
}

#[async_trait]
impl Transport for WebhookTransport {
    async fn send(&self, notice: &Notice, subject: Option<Subject<'_>>) -> Result<bool, SendError> {
        let Some((Subject { about: About::Order(order), .. }, then)) =
            subject.zip(notice.topic.order())
        else {
            return Ok(false);
        };
        let event =
            OrderWebhook::new(notice.event, notice.event_at_ms, rules::order_as_of(*order, then));
        let body =
            serde_json::to_string(&event).map_err(|error| SendError::Refused(error.to_string()))?;
        let (id, now_secs) = (notice.message_id(), clock::now_ms() / 1000);
        let request = self
            .http
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_SIGNATURE, self.key.sign_with_each(&id, now_secs, &body))
            .header(HEADER_WEBHOOK_TIMESTAMP, now_secs)
            .header(HEADER_WEBHOOK_ID, id);
        let mut response = request.body(body).send().await.map_err(|error| {
            SendError::Unreachable(format!(
                "no answer from the webhook receiver: {}",
                http_client::cause(error)
            ))
        })?;
        let mut read = 0;
        while read < MAX_ANSWER_BYTES
            && let Ok(Some(piece)) = response.chunk().await
        {
            read += piece.len();
        }
        let answered = format!("the webhook receiver answered {}", response.status().as_u16());
        match response.status() {
            status if status.is_success() => Ok(true),
            StatusCode::GONE => Err(SendError::Refused(answered)),
            StatusCode::TOO_MANY_REQUESTS
            | StatusCode::REQUEST_TIMEOUT
            | StatusCode::GATEWAY_TIMEOUT
            | StatusCode::BAD_GATEWAY
            | StatusCode::SERVICE_UNAVAILABLE => Err(SendError::Unreachable(answered)),
            _ => Err(SendError::Later(answered)),
        }
    }
}
