//! The shop's side: it vouches for buyers, and reports their payments.

use jsonwebtoken::{EncodingKey, Header};
use seckill_platform::{clock, signatures::SigningKey};
use serde_json::json;

const TOKEN_LASTS_SECS: i64 = 24 * 3600;

#[derive(Clone, Default)]
pub struct Shop {
    pub jwt_secret: String,
    pub issuer: Option<String>,
    pub audience: Option<String>,
    pub payment_key: Option<SigningKey>,
}

impl Shop {
    pub(crate) fn token(&self, number: usize) -> anyhow::Result<String> {
        let mut claims = json!({
            "sub": format!("loadtest-{:016x}", rand::random::<u64>()),
            "email": format!("buyer-{number}@example.com"),
            "exp": clock::now_ms() / 1000 + TOKEN_LASTS_SECS,
        });
        for (name, value) in [("iss", &self.issuer), ("aud", &self.audience)] {
            if let Some(value) = value {
                claims[name] = json!(value);
            }
        }
        let key = EncodingKey::from_secret(self.jwt_secret.as_bytes())?;
        Ok(jsonwebtoken::encode(&Header::default(), &claims, &key)?)
    }
}
