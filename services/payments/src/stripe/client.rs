//! Calls to Stripe's API, within its rate limits.

use std::{num::NonZeroU32, time::Duration};

use http::header::CONTENT_TYPE;
use reqwest::{RequestBuilder, redirect::Policy};
use seckill_platform::http_client;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::form_urlencoded;

use crate::{
    pace::Pace,
    provider::{Error, Result},
};

const API_VERSION: &str = "2026-12-16.endive";
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

/// Stripe limits each endpoint, and a live account to four times as much in all.
#[derive(Clone, Copy)]
pub enum Lane {
    Open,
    Ask,
    Close,
    Refunds,
}

pub enum Failure {
    /// Stripe gives this answer again for the same idempotency key.
    KeySpent(String),
    /// The key is restricted.
    Forbidden(String),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::KeySpent(text) | Failure::Forbidden(text) => Self::Down(text),
            Failure::Other(error) => error,
        }
    }
}

#[derive(Deserialize)]
pub struct List<T> {
    pub data: Vec<T>,
    #[serde(default)]
    pub has_more: bool,
}

pub struct Client {
    http: reqwest::Client,
    base_url: String,
    secret_key: String,
    /// One for each lane. In test mode, whose limit is lower, all share one.
    paces: Vec<Pace>,
}

impl Client {
    pub fn new(
        base_url: &str,
        secret_key: &str,
        calls_per_sec: NonZeroU32,
    ) -> anyhow::Result<Self> {
        let http = http_client::builder(base_url)
            .timeout(ANSWER_TIMEOUT)
            .redirect(Policy::none())
            .build()?;
        let base_url = base_url.trim_end_matches('/').trim_end_matches("/v1").to_owned();
        let mut client = Self { http, base_url, secret_key: secret_key.into(), paces: Vec::new() };
        let lanes = if client.is_test() { 1 } else { Lane::Refunds as usize + 1 };
        client.paces.resize_with(lanes, || Pace::new(calls_per_sec));
        Ok(client)
    }

    pub fn is_test(&self) -> bool {
        self.secret_key.split('_').nth(1) == Some("test")
    }

    pub fn share_between(&self, gateways: u32) {
        self.paces.iter().for_each(|pace| pace.share_between(gateways));
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        lane: Lane,
        path: &str,
        query: &[(&str, String)],
    ) -> Result<T> {
        Ok(self
            .send(lane, self.http.get(format!("{}/v1/{path}", self.base_url)).query(query))
            .await?)
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        lane: Lane,
        path: &str,
        key: &str,
        fields: &[(String, String)],
    ) -> std::result::Result<T, Failure> {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = self
            .http
            .post(format!("{}/v1/{path}", self.base_url))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header("idempotency-key", key);
        self.send(lane, request.body(body)).await
    }

    async fn send<T: DeserializeOwned>(
        &self,
        lane: Lane,
        request: RequestBuilder,
    ) -> std::result::Result<T, Failure> {
        let pace = &self.paces[lane as usize % self.paces.len()];
        pace.wait().await?;
        let lost =
            |error| Error::Down(format!("no answer from Stripe: {}", http_client::cause(error)));
        let request = request.bearer_auth(&self.secret_key).header("stripe-version", API_VERSION);
        let response = request.send().await.map_err(lost)?;
        let (status, body) = (response.status().as_u16(), response.bytes().await.map_err(lost)?);
        if (200..300).contains(&status) {
            // The parser's own words may quote a buyer's data.
            let unreadable = |_| Error::Down("Stripe's answer is not what was expected".into());
            return Ok(serde_json::from_slice(&body).map_err(unreadable)?);
        }
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        let (error, answered) = (&problem["error"], format!("Stripe answered {status}"));
        Err(match (status, error["message"].as_str()) {
            (429, _) => pace.back_off().into(),
            // Another call with the same key is under way.
            (409, _) => Error::Busy.into(),
            (401, _) => {
                Error::Down(format!("{answered}: it does not accept SECKILL_STRIPE_SECRET_KEY"))
                    .into()
            }
            (403, _) => Failure::Forbidden(format!(
                "{answered}: SECKILL_STRIPE_SECRET_KEY lacks the permission for this"
            )),
            _ if status >= 500 || error["type"] == "idempotency_error" => {
                Failure::KeySpent(answered)
            }
            (400 | 402 | 404, Some(message)) => Error::refused(message).into(),
            _ => Error::Down(answered).into(),
        })
    }
}
