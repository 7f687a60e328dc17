//! Who the operators are. The console must work while servers are away, so its cookie is signed
//! rather than stored, and the last list that could be fetched stays in force.

use std::{sync::Arc, time::Duration};

use seckill_api::RoleView;
use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};
use seckill_proto::FIRST_ADMIN;
use tokio::{sync::Mutex, time::Instant};

use crate::{
    app::error::Error,
    backends::{
        Unavailable,
        order_client::{Operator, OperatorChange, OrderClient},
    },
};

pub const CONSOLE_SESSION_LASTS: Duration = Duration::from_secs(12 * 3600);
/// How long a gateway may miss a change that was made at another.
const TRUST_FOR: Duration = Duration::from_secs(1);
/// However many wrong tokens come, the database is asked no more often than this.
const FETCH_AT_MOST_EVERY: Duration = Duration::from_millis(100);
const FETCH_DEADLINE: Duration = Duration::from_secs(2);

pub struct Roster {
    order_client: OrderClient,
    /// Two, while its token is being replaced.
    first_admin: Vec<blake3::Hash>,
    cookie_keys: Keys,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    operators: Option<Arc<[Operator]>>,
    tried_at: Option<Instant>,
}

/// Only its hash is stored. It is too long to guess, so that hash need not be slow.
pub fn new_token() -> (String, Vec<u8>) {
    let token = format!("op_{}", seckill_platform::secret::generate());
    let hash = blake3::hash(token.as_bytes());
    (token, hash.as_bytes().to_vec())
}

fn first_admin() -> Operator {
    Operator {
        name: FIRST_ADMIN.into(),
        role: RoleView::Admin,
        token_hash: Vec::new(),
        generation: 0,
        created_at_ms: None,
        sale_id: None,
    }
}

impl Roster {
    pub fn new(order_client: &OrderClient, admin_tokens: &[String], secret: &Secret) -> Self {
        Self {
            order_client: order_client.clone(),
            first_admin: admin_tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect(),
            cookie_keys: secret.keys("seckill v1 console cookie"),
            known: Mutex::default(),
        }
    }

    pub async fn by_token(&self, token: &str) -> Result<Operator, Error> {
        let hash = blake3::hash(token.as_bytes());
        if self.first_admin.contains(&hash) {
            return Ok(first_admin());
        }
        self.find("the token is not an operator's", |operator| hash == *operator.token_hash).await
    }

    pub async fn by_cookie(&self, cookie: &str) -> Result<Operator, Error> {
        let ended = "the sign-in to the console has ended";
        let parts = cookie
            .split_once('.')
            .and_then(|(expires, signature)| Some((expires.parse().ok()?, signature)));
        let parts = parts.filter(|(expires_ms, _)| clock::now_ms() < *expires_ms);
        let (expires_ms, signature) = parts.ok_or(Error::Unauthenticated(ended))?;
        self.find(ended, |operator| {
            self.cookie_keys.have_signed_hex(&Self::signed(operator, expires_ms), signature)
        })
        .await
    }

    pub async fn cookie_for(&self, token: &str) -> Result<String, Error> {
        self.by_token(token).await?;
        self.cookie_for_hash(blake3::hash(token.as_bytes())).await
    }

    /// For somebody whom a provider vouches for. Their identity's key stands where a token's hash
    /// would, and no token has it. Without a role they are an operator no more.
    pub async fn cookie_for_identity(
        &self,
        key: blake3::Hash,
        name: String,
        role: Option<RoleView>,
    ) -> Result<Option<String>, Error> {
        let operators = self.order_client.list_operators().await?;
        let known = operators.into_iter().find(|operator| key == *operator.token_hash);
        let change = match (&known, role) {
            (None, Some(role)) => {
                Some(OperatorChange::Add { role, sale_id: None, token_hash: key.as_bytes().into() })
            }
            (Some(known), Some(role)) => {
                (known.role != role).then_some(OperatorChange::SetRole(role))
            }
            (known, None) => known.as_ref().map(|_| OperatorChange::Remove),
        };
        if let Some(change) = change {
            self.change("system".into(), known.map_or(name, |known| known.name), change).await?;
        }
        match role {
            Some(_) => self.cookie_for_hash(key).await.map(Some),
            None => Ok(None),
        }
    }

    async fn cookie_for_hash(&self, hash: blake3::Hash) -> Result<String, Error> {
        // Afresh, or the cookie might be of a generation that has just been signed out.
        self.expire().await;
        let operator = self
            .find("the token has just been replaced", |operator| hash == *operator.token_hash)
            .await?;
        let expires_ms = clock::now_ms() + clock::millis(CONSOLE_SESSION_LASTS);
        Ok(format!("{expires_ms}.{}", self.cookie_keys.sign(&Self::signed(&operator, expires_ms))))
    }

    /// This gateway knows of the change at once.
    pub async fn change(
        &self,
        by: String,
        name: String,
        change: OperatorChange,
    ) -> Result<Operator, Error> {
        let changed = self.order_client.change_operator(by, name, change).await;
        self.expire().await;
        Ok(changed?)
    }

    async fn expire(&self) {
        self.known.lock().await.tried_at = None;
    }

    /// A sign-out and a new token each void every cookie before them.
    fn signed(operator: &Operator, expires_ms: i64) -> Vec<u8> {
        [&expires_ms.to_be_bytes()[..], &operator.generation.to_be_bytes(), &operator.token_hash]
            .concat()
    }

    async fn find(
        &self,
        refusal: &'static str,
        is_it: impl Fn(&Operator) -> bool,
    ) -> Result<Operator, Error> {
        for max_age in [TRUST_FOR, FETCH_AT_MOST_EVERY] {
            let operators = self.operators(max_age).await?;
            if let Some(operator) = operators.iter().find(|operator| is_it(operator)) {
                return Ok(operator.clone());
            }
        }
        Err(Error::Unauthenticated(refusal))
    }

    async fn operators(&self, max_age: Duration) -> Result<Arc<[Operator]>, Unavailable> {
        let mut known = self.known.lock().await;
        if known.tried_at.is_none_or(|at| at.elapsed() > max_age) {
            if let Ok(mut operators) =
                self.order_client.within(FETCH_DEADLINE).list_operators().await
            {
                let admin = operators
                    .extract_if(.., |operator| operator.name == FIRST_ADMIN)
                    .next()
                    .unwrap_or_else(first_admin);
                let with_token = |hash: &blake3::Hash| Operator {
                    token_hash: hash.as_bytes().into(),
                    ..admin.clone()
                };
                operators.extend(self.first_admin.iter().map(with_token));
                known.operators = Some(operators.into());
            }
            known.tried_at = Some(Instant::now());
        }
        known.operators.clone().ok_or_else(|| {
            Unavailable::new("the operators are not loaded yet", "no answer from the order service")
        })
    }
}
