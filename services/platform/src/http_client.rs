//! Outgoing HTTP.

use std::time::Duration;

use reqwest::{Client, ClientBuilder};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// For calls to `url` alone. Plain HTTP must work on a machine that has no root certificates.
pub fn builder(url: &str) -> ClientBuilder {
    let builder = Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .user_agent(concat!("seckill/", env!("CARGO_PKG_VERSION")));
    if url.starts_with("http://") { builder.tls_certs_only([]) } else { builder }
}

/// Why a request failed, without its URL, which may hold a secret.
pub fn cause(error: reqwest::Error) -> String {
    anyhow::Error::new(error.without_url()).root_cause().to_string()
}

pub async fn read_at_most(
    mut response: reqwest::Response,
    max_bytes: usize,
) -> anyhow::Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| anyhow::anyhow!(cause(error)))? {
        body.extend(chunk);
        anyhow::ensure!(body.len() <= max_bytes, "the answer is too large");
    }
    Ok(body)
}
