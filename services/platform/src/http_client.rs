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
