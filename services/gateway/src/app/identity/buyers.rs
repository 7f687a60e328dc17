//! Who a buyer is: the holder of a session, or the subject of the shop's JWT.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use seckill_domain::{Buyer, BuyerKey, BuyerKind};
use seckill_platform::clock;
use seckill_proto::Session;
use uuid::Uuid;

use super::shop_tokens::ShopTokens;
use crate::{
    app::error::Error,
    backends::{
        Unavailable,
        batcher::Batcher,
        order_client::Account,
        sessions::{Sessions, TokenHash},
    },
};

pub const SESSION_LASTS: Duration = Duration::from_secs(3600);
/// Buyers sign in long before a sale starts.
pub const PAGE_SESSION_LASTS: Duration = Duration::from_secs(24 * 3600);
/// How long a gateway may miss a sign-out on another.
const TRUST_SESSION_FOR: Duration = Duration::from_secs(3);
const MAX_CACHED_SESSIONS: u64 = 200_000;

#[derive(Clone)]
pub struct SignedIn {
    pub buyer: Buyer,
    pub key: BuyerKey,
}

impl SignedIn {
    fn new(buyer: Buyer) -> Self {
        Self { key: buyer.key(), buyer }
    }

    pub fn of(Account { id, email, locale, .. }: &Account) -> Self {
        Self::new(Buyer {
            kind: BuyerKind::Account,
            id: id.clone(),
            email: Some(email.clone()),
            locale: locale.clone(),
        })
    }
}

pub struct Identity {
    sessions: Arc<dyn Sessions>,
    lookups: Batcher<TokenHash, Option<Session>>,
    recent: Cache<TokenHash, SignedIn>,
    shop_tokens: ShopTokens,
    allows_anonymous: bool,
}

impl Identity {
    pub fn new(
        sessions: Arc<dyn Sessions>,
        shop_tokens: ShopTokens,
        allows_anonymous: bool,
    ) -> Self {
        let recent = Cache::builder()
            .max_capacity(MAX_CACHED_SESSIONS)
            .time_to_live(TRUST_SESSION_FOR)
            .build();
        Self {
            sessions,
            lookups: Batcher::new("find sessions"),
            recent,
            shop_tokens,
            allows_anonymous,
        }
    }

    pub async fn authenticate(&self, token: &str) -> Result<SignedIn, Error> {
        let Some(hash) = session_hash(token) else {
            return self
                .shop_tokens
                .verify(token, self.allows_anonymous, clock::now_ms())
                .await
                .map(SignedIn::new);
        };
        if let Some(signed_in) = self.recent.get(&hash) {
            return Ok(signed_in);
        }
        let find = |sessions: Arc<dyn Sessions>, tokens: Vec<_>| async move {
            sessions.get(&tokens).await
        };
        let found = self.lookups.enqueue(hash, &self.sessions, find).answer().await;
        let buyer = found?.and_then(|session| session.buyer?.try_into().ok());
        let signed_in =
            SignedIn::new(buyer.ok_or(Error::Unauthenticated("the session has ended"))?);
        self.recent.insert(hash, signed_in.clone());
        Ok(signed_in)
    }

    /// The token, and when it expires.
    pub async fn open_session(
        &self,
        account: &Account,
        lasts: Duration,
    ) -> Result<(String, i64), Error> {
        let buyer = SignedIn::of(account).buyer;
        let (token, now_ms) = (Uuid::new_v4(), clock::now_ms());
        let session = Session { buyer: Some(buyer.into()), generation: account.generation };
        self.sessions.put(&hash(token), &session, lasts).await?;
        // A reset that failed halfway has ended the sessions, and left the old password.
        if self.sessions.get(&[hash(token)]).await?.iter().all(Option::is_none) {
            return Err(Error::Unauthenticated(
                "a reset of the password has begun; finish it with the link in the mail",
            ));
        }
        Ok((token.to_string(), now_ms + clock::millis(lasts)))
    }

    /// Other gateways take up to `TRUST_SESSION_FOR` to notice.
    pub async fn end_sessions_below(
        &self,
        account_id: &str,
        generation: i64,
    ) -> Result<(), Unavailable> {
        // Twice as long, to outlast a session whose sign-in is under way.
        self.sessions.set_floor(account_id, generation, 2 * PAGE_SESSION_LASTS).await?;
        self.recent.invalidate_all();
        Ok(())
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
