//! Order events for the shop, as Standard Webhooks.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, StatusCode, header::CONTENT_TYPE, redirect::Policy};
use seckill_api::OrderWebhook;
use seckill_platform::{
    clock, http_client,
    signatures::{
        HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, SigningKey,
    },
};
use seckill_proto::Channel;
use serde_json::json;

use crate::{
    delivery::Notice,
    transport::{SendError, Subject, Transport},
};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct WebhookTransport {
    http: Client,
    url: String,
    key: SigningKey,
}

impl WebhookTransport {
    /// A redirect is not followed: it would carry buyers' addresses to a host that nobody chose.
    pub fn new(url: &str, key: SigningKey) -> anyhow::Result<Self> {
        let http =
            http_client::builder(url).timeout(ANSWER_TIMEOUT).redirect(Policy::none()).build()?;
        Ok(Self { http, url: url.to_owned(), key })
    }
}

#[async_trait]
impl Transport for WebhookTransport {
    fn channel(&self) -> Channel {
        Channel::Webhook
    }

    async fn send(&self, notice: &Notice, subject: Option<Subject<'_>>) -> Result<bool, SendError> {
        let Some(Subject { order, .. }) = subject else { return Ok(false) };
        let body = json!(OrderWebhook::new(notice.event, notice.event_at_ms, order)).to_string();
        let (id, now_secs) = (notice.message_id(), clock::now_ms() / 1000);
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
