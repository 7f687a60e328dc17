//! A client of a gateway's HTTP API, for commands that people run.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
pub use reqwest::Method;
use reqwest::{RequestBuilder, Response};
use serde_json::Value;

use crate::http_client;

/// An audit of a very large sale takes this long.
const READ_TIMEOUT: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub struct ApiClient {
    http: reqwest::Client,
    base_url: String,
    token: String,
}

impl ApiClient {
    pub fn new(base_url: &str, token: &str) -> anyhow::Result<Self> {
        let builder = http_client::builder(base_url).read_timeout(READ_TIMEOUT);
        let base_url = base_url.trim_end_matches('/').to_owned();
        Ok(Self { http: builder.build()?, base_url, token: token.to_owned() })
    }

    pub fn base_url(&self) -> &str {
        &self.base_url
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// `path` follows `/api/v1`. A refusal becomes an error with the server's explanation.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> anyhow::Result<Response> {
        self.finish(body.into_iter().fold(self.request(method, path), RequestBuilder::json)).await
    }

    /// Gives the address for an item's `image_url`.
    pub async fn upload_picture(&self, content: Vec<u8>) -> anyhow::Result<String> {
        Ok(text(&self.upload("/admin/pictures", content).await?, "url")?.to_owned())
    }

    pub async fn upload(&self, path: &str, content: Vec<u8>) -> anyhow::Result<Value> {
        Ok(self.finish(self.request(Method::POST, path).body(content)).await?.json().await?)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}/api/v1{path}", self.base_url))
            .bearer_auth(&self.token)
    }

    async fn finish(&self, request: RequestBuilder) -> anyhow::Result<Response> {
        let response = request.send().await.map_err(|error| {
            let cause = http_client::cause(error);
            anyhow!("no answer from the gateway at {} (SECKILL_URL): {cause}", self.base_url)
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let problem: Value = response.json().await.unwrap_or_default();
        match (problem["detail"].as_str(), problem["code"].as_str()) {
            (Some(detail), Some(code)) => bail!("{detail} ({code})"),
            _ => bail!("{} answered {status}; is it a seckill gateway?", self.base_url),
        }
    }

    pub async fn call(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> anyhow::Result<Value> {
        let answer = self.send(method, path, body).await?.json().await;
        answer.with_context(|| format!("{} did not answer with JSON", self.base_url))
    }

    pub async fn get(&self, path: &str) -> anyhow::Result<Value> {
        self.call(Method::GET, path, None).await
    }

    pub async fn post(&self, path: &str, body: &Value) -> anyhow::Result<Value> {
        self.call(Method::POST, path, Some(body)).await
    }

    /// The items of every page of a list.
    pub async fn list(&self, path: &str) -> anyhow::Result<Vec<Value>> {
        let first = format!("{path}{}limit=1000", if path.contains('?') { '&' } else { '?' });
        let (mut items, mut page) = (Vec::new(), self.get(&first).await?);
        loop {
            items.extend(page["items"].as_array().into_iter().flatten().cloned());
            let Some(next) = page["next"].as_str() else { return Ok(items) };
            page = self
                .finish(self.request(Method::GET, &first).query(&[("after", next)]))
                .await?
                .json()
                .await?;
        }
    }
}

/// A text field that an answer must have.
pub fn text<'a>(answer: &'a Value, field: &str) -> anyhow::Result<&'a str> {
    answer[field].as_str().with_context(|| format!("the answer has no `{field}`"))
}
