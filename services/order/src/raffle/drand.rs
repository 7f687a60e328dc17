//! Rounds of drand's quicknet: fetching one, and checking that the network has signed it.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use drand_verify::{G2PubkeyRfc, Pubkey, derive_randomness};
use seckill_domain::{Beacon, beacon::CHAIN_HASH};
use seckill_platform::http_client;

pub const DEFAULT_URL: &str = "https://api.drand.sh";
/// With it, no relay has to be trusted.
const PUBLIC_KEY: &str = "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a";
const ANSWER_WITHIN: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: usize = 4_096;

/// The round's randomness in hexadecimal, if its signature is the network's.
pub fn randomness(Beacon { round, signature }: &Beacon) -> anyhow::Result<String> {
    let key = G2PubkeyRfc::from_variable(&hex::decode(PUBLIC_KEY)?)
        .map_err(|error| anyhow!("{error}"))?;
    let signature = hex::decode(signature).unwrap_or_default();
    let is_signed = key.verify(*round, b"", &signature).unwrap_or(false);
    ensure!(is_signed, "the signature is not drand's for round {round}");
    Ok(hex::encode(derive_randomness(&signature)))
}

pub(crate) async fn fetch(relay_url: &str, round: u64) -> anyhow::Result<Beacon> {
    let failed = |error| anyhow!("round {round}: {}", http_client::cause(error));
    let http = http_client::builder(relay_url).timeout(ANSWER_WITHIN).build()?;
    let url = format!("{}/{CHAIN_HASH}/public/{round}", relay_url.trim_end_matches('/'));
    let response = http.get(url).send().await.and_then(reqwest::Response::error_for_status);
    let body = http_client::read_at_most(response.map_err(failed)?, MAX_ANSWER_BYTES).await?;
    let answer: serde_json::Value =
        serde_json::from_slice(&body).context("the answer is not a round")?;
    let beacon =
        Beacon { round, signature: answer["signature"].as_str().unwrap_or_default().into() };
    tokio::task::spawn_blocking(|| randomness(&beacon).map(|_| beacon)).await?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_published_round_is_good_only_under_its_own_number() {
        let signature = "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92";
        let of = |round, signature: &str| {
            randomness(&Beacon { round, signature: signature.into() }).ok()
        };
        assert_eq!(
            of(123, signature).unwrap(),
            "fb8f7bc29bf24db51871ec8c79f3a1e4bd0557bc0dfcee9ed1d924e69d1c60dc"
        );
        assert_eq!([of(124, signature), of(123, &signature[2..]), of(123, "")], [None, None, None]);
    }
}
