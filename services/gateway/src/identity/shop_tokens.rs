//! The JWTs with which a shop vouches for its own customers.

use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use seckill_platform::email;
use seckill_proto::{Buyer, BuyerKind, MAX_BUYER_ID_BYTES, MAX_LOCALE_BYTES};
use serde::Deserialize;
use serde_json::Value;

/// A token made this instant by a shop whose clock is a little ahead must work.
const NOT_BEFORE_LEEWAY_SECS: f64 = 60.0;

/// By default none is accepted.
#[derive(Default)]
pub struct ShopTokens {
    shared_key: Option<(DecodingKey, Validation)>,
}

#[derive(Deserialize)]
struct Claims {
    #[serde(default)]
    sub: Value,
    exp: Option<f64>,
    nbf: Option<f64>,
    #[serde(default)]
    email: Value,
    #[serde(default)]
    locale: Value,
}

impl ShopTokens {
    pub fn with_secret(secret: &str) -> anyhow::Result<Self> {
        // The times are checked below: the crate has one leeway for both, and expiry gets none.
        let mut validation = Validation::new(Algorithm::HS256);
        validation.required_spec_claims.clear();
        validation.validate_exp = false;
        validation.validate_aud = false;
        Ok(Self { shared_key: Some((DecodingKey::from_secret(secret.as_bytes())?, validation)) })
    }

    pub(crate) fn verify(&self, token: &str, now_ms: i64) -> Result<Buyer, &'static str> {
        let (key, validation) = self
            .shared_key
            .as_ref()
            .ok_or("the token is not a session, and JWTs are not set up")?;
        let decoded = jsonwebtoken::decode::<Claims>(token, key, validation);
        let decoded = decoded.map_err(|error| match error.kind() {
            ErrorKind::InvalidSignature => "the JWT is not signed with the shop's key",
            _ => "the token is neither a session nor a JWT signed with HS256",
        })?;
        decoded.claims.into_buyer(now_ms)
    }
}

impl Claims {
    fn into_buyer(self, now_ms: i64) -> Result<Buyer, &'static str> {
        let now_secs = now_ms as f64 / 1000.0;
        if self.exp.ok_or("the JWT has no `exp`")? <= now_secs {
            return Err("the JWT has expired");
        }
        if self.nbf.is_some_and(|nbf| nbf > now_secs + NOT_BEFORE_LEEWAY_SECS) {
            return Err("the JWT is not valid yet");
        }
        let id = match self.sub {
            Value::String(id) if (1..=MAX_BUYER_ID_BYTES).contains(&id.len()) => id,
            _ => return Err("the JWT's `sub` must be text of 1 to 255 bytes"),
        };
        // A flaw in a claim that only serves the mail must not cost the buyer the purchase.
        let email = self.email.as_str().map(str::trim).filter(|text| email::is_valid(text));
        let locale = self.locale.as_str().filter(|text| text.len() <= MAX_LOCALE_BYTES);
        Ok(Buyer {
            kind: BuyerKind::Shop.into(),
            id,
            email: email.map(str::to_owned),
            locale: locale.map(str::to_owned),
        })
    }
}
