//! The JWTs with which a shop vouches for its own customers.

use std::sync::{Arc, LazyLock};

use aws_lc_rs::hmac;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use seckill_domain::{
    Buyer, BuyerKind,
    limits::{MAX_BUYER_ID_BYTES, MAX_LOCALE_BYTES},
};
use seckill_platform::email;
use serde::Deserialize;
use serde_json::Value;

use super::key_set::KeySet;
use crate::app::error::Error;

/// A token made this instant by a shop whose clock is a little ahead must work.
const NOT_BEFORE_LEEWAY_SECS: f64 = 60.0;

/// `{"alg":"HS256","typ":"JWT"}`, either way round.
const USUAL_HEADERS: [&str; 2] =
    ["eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.", "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9."];

/// Only the signature: the crate has one leeway for both times, and expiry gets none.
static SIGNATURE_ONLY: LazyLock<[Validation; 3]> = LazyLock::new(|| {
    [Algorithm::HS256, Algorithm::RS256, Algorithm::ES256].map(|algorithm| {
        let mut validation = Validation::new(algorithm);
        validation.required_spec_claims.clear();
        validation.validate_exp = false;
        validation.validate_aud = false;
        validation
    })
});

#[derive(Default)]
pub struct ShopTokens {
    /// For HS256.
    pub shared_key: Option<SharedKey>,
    pub previous_shared_key: Option<SharedKey>,
    /// For RS256 and ES256.
    pub key_set: Option<Arc<KeySet>>,
    pub issuer: Option<String>,
    pub audience: Option<String>,
}

pub struct SharedKey {
    key: DecodingKey,
    prepared: hmac::Key,
}

impl SharedKey {
    pub fn new(secret: &str) -> anyhow::Result<Self> {
        let prepared = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
        Ok(Self { key: DecodingKey::from_secret(secret.as_bytes())?, prepared })
    }

    /// A short cut for a good token with a usual header. The crate sets the key up anew each time,
    /// and parses the claims twice.
    fn plain_claims(&self, token: &str) -> Option<Claims> {
        let (signed, signature) = token.rsplit_once('.')?;
        let payload = USUAL_HEADERS.iter().find_map(|header| signed.strip_prefix(header))?;
        let mut tag = [0; 32];
        let length = URL_SAFE_NO_PAD.decode_slice(signature, &mut tag).ok()?;
        hmac::verify(&self.prepared, signed.as_bytes(), &tag[..length]).ok()?;
        serde_json::from_slice(&URL_SAFE_NO_PAD.decode(payload).ok()?).ok()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Claims {
    sub: Value,
    exp: Option<f64>,
    nbf: Option<f64>,
    iss: Value,
    aud: Value,
    email: Value,
    locale: Value,
    /// Supabase's.
    is_anonymous: Value,
    firebase: Value,
    /// Cognito's access tokens have these two, and no `aud`.
    client_id: Value,
    token_use: Value,
}

/// Without a look at the signature.
pub fn claims_of(token: &str) -> Option<Value> {
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?).ok()
}

pub fn expiry_ms_of(token: &str) -> Option<i64> {
    // Far enough, and still a time that can be written.
    Some((claims_of(token)?["exp"].as_f64()?.min(1e11) * 1000.0) as i64)
}

impl ShopTokens {
    fn shared_keys(&self) -> impl Iterator<Item = &SharedKey> {
        self.shared_key.iter().chain(&self.previous_shared_key)
    }

    pub(super) async fn verify(
        &self,
        token: &str,
        allows_anonymous: bool,
        now_ms: i64,
    ) -> Result<Buyer, Error> {
        let claims = match self.shared_keys().find_map(|key| key.plain_claims(token)) {
            Some(claims) => claims,
            None => Box::pin(self.signed_claims(token)).await?,
        };
        if self.issuer.as_ref().is_some_and(|issuer| claims.iss != **issuer) {
            return Err(Error::Unauthenticated("the JWT's `iss` is not the shop's"));
        }
        if !allows_anonymous
            && (claims.is_anonymous == true || claims.firebase["sign_in_provider"] == "anonymous")
        {
            return Err(Error::Unauthenticated(
                "the JWT is an anonymous visitor's; sign in at the shop",
            ));
        }
        let aud = if claims.aud.is_null() && claims.token_use == "access" {
            &claims.client_id
        } else {
            &claims.aud
        };
        let audiences = aud.as_array().map_or(std::slice::from_ref(aud), Vec::as_slice);
        if self.audience.as_ref().is_some_and(|ours| !audiences.iter().any(|each| *each == **ours))
        {
            return Err(Error::Unauthenticated("the JWT's `aud` does not name this service"));
        }
        claims.into_buyer(now_ms).map_err(Error::Unauthenticated)
    }

    /// The algorithm only chooses among our own keys, so no public key can serve as an HS256 one.
    async fn signed_claims(&self, token: &str) -> Result<Claims, Error> {
        let [hs256, rs256, es256] = &*SIGNATURE_ONLY;
        let decode = |key, validation| {
            jsonwebtoken::decode::<Claims>(token, key, validation).ok().map(|data| data.claims)
        };
        if let Some(claims) = self.shared_keys().find_map(|key| decode(&key.key, hs256)) {
            return Ok(claims);
        }
        let unreadable = Error::Unauthenticated("the token is neither a session nor a signed JWT");
        let header = jsonwebtoken::decode_header(token).map_err(|_| unreadable)?;
        let validation = [rs256, es256].into_iter().find(|each| each.algorithms == [header.alg]);
        let mut claims = None;
        if let Some((key_set, validation)) = self.key_set.as_ref().zip(validation) {
            let keys = key_set.candidates(header.kid.as_deref()).await?;
            claims = keys
                .iter()
                .find_map(|key| jsonwebtoken::decode(token, key, validation).ok())
                .map(|data| data.claims);
            if claims.is_none() {
                key_set.refresh_soon();
            }
        }
        claims.ok_or(Error::Unauthenticated(
            "the JWT is malformed, or not signed with a key of the shop's",
        ))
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
            kind: BuyerKind::Shop,
            id,
            email: email.map(str::to_owned),
            locale: locale.map(str::to_owned),
        })
    }
}
