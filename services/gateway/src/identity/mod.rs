//! Who a buyer is: the holder of a session, or the subject of the shop's JWT.

pub mod sessions;
mod shop_tokens;

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use seckill_platform::clock;
use seckill_proto::{Account, Buyer, BuyerKind, HOLDER_BYTES, Named};
pub use shop_tokens::ShopTokens;
use uuid::Uuid;

use self::sessions::{Sessions, TokenHash};
use crate::{Unavailable, gate::Holder};

const SESSION_LASTS: Duration = Duration::from_secs(3600);
/// How long a gateway may miss a sign-out on another.
const TRUST_SESSION_FOR: Duration = Duration::from_secs(3);
const MAX_CACHED_SESSIONS: u64 = 200_000;

#[derive(Clone)]
pub(crate) struct SignedIn {
    pub buyer: Buyer,
    pub holder: Holder,
}

impl SignedIn {
    fn new(buyer: Buyer) -> Self {
        Self { holder: holder_of(&buyer), buyer }
    }
}

/// A stored format: orders and logs keep it. The kind is part of it, so that no JWT's subject can
/// pose as a local account.
pub fn holder_of(buyer: &Buyer) -> Holder {
    let mut holder = [0; HOLDER_BYTES];
    let mut hasher = blake3::Hasher::new();
    hasher.update(buyer.kind().name().as_bytes()).update(b":").update(buyer.id.as_bytes());
    holder.copy_from_slice(&hasher.finalize().as_bytes()[..HOLDER_BYTES]);
    holder
}

pub(crate) enum SignInError {
    /// The text tells the client why.
    Refused(&'static str),
    Unavailable(Unavailable),
}

pub(crate) struct Identity {
    sessions: Arc<dyn Sessions>,
    recent: Cache<TokenHash, SignedIn>,
    shop_tokens: ShopTokens,
}

impl Identity {
    pub fn new(sessions: Arc<dyn Sessions>, shop_tokens: ShopTokens) -> Self {
        let recent = Cache::builder()
            .max_capacity(MAX_CACHED_SESSIONS)
            .time_to_live(TRUST_SESSION_FOR)
            .build();
        Self { sessions, recent, shop_tokens }
    }

    pub async fn authenticate(&self, token: &str) -> Result<SignedIn, SignInError> {
        let Some(hash) = session_hash(token) else {
            let buyer = self.shop_tokens.verify(token, clock::now_ms());
            return buyer.map(SignedIn::new).map_err(SignInError::Refused);
        };
        if let Some(signed_in) = self.recent.get(&hash) {
            return Ok(signed_in);
        }
        let buyer = self.sessions.get(&hash).await.map_err(SignInError::Unavailable)?;
        let signed_in = SignedIn::new(buyer.ok_or(SignInError::Refused("the session has ended"))?);
        self.recent.insert(hash, signed_in.clone());
        Ok(signed_in)
    }

    /// The token, and when it expires.
    pub async fn open_session(&self, account: Account) -> Result<(String, i64), Unavailable> {
        let buyer = Buyer {
            kind: BuyerKind::Account.into(),
            id: account.id,
            email: Some(account.email),
            locale: None,
        };
        let (token, now_ms) = (Uuid::new_v4(), clock::now_ms());
        self.sessions.put(&hash(token), &buyer, SESSION_LASTS).await?;
        Ok((token.to_string(), now_ms + clock::millis(SESSION_LASTS)))
    }

    /// A JWT has no session to end: it lasts until it expires.
    pub async fn end_session(&self, token: &str) -> Result<(), Unavailable> {
        if let Some(hash) = session_hash(token) {
            self.sessions.remove(&hash).await?;
            self.recent.invalidate(&hash);
        }
        Ok(())
    }
}

fn session_hash(token: &str) -> Option<TokenHash> {
    Uuid::try_parse(token).ok().map(hash)
}

fn hash(token: Uuid) -> TokenHash {
    blake3::hash(token.as_bytes()).into()
}
