//! Who the operators are. The console must work while servers are away, so its cookie is signed
//! rather than stored, and the last list that could be fetched stays in force.

use std::{sync::Arc, time::Duration};

use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};
use seckill_proto::{
    ChangeOperatorRequest, FIRST_ADMIN, ListOperatorsRequest, Operator, Role,
    change_operator_request::Kind,
};
use tokio::{sync::Mutex, time::Instant};
use tonic::Status;

use super::SignInError;
use crate::{Unavailable, upstream::Upstream};

pub const CONSOLE_SESSION_LASTS: Duration = Duration::from_secs(12 * 3600);
/// How long a gateway may miss a change that was made at another.
const TRUST_FOR: Duration = Duration::from_secs(1);
/// However many wrong tokens come, the database is asked no more often than this.
const FETCH_AT_MOST_EVERY: Duration = Duration::from_millis(100);
const FETCH_DEADLINE: Duration = Duration::from_secs(2);

pub struct Roster {
    upstream: Upstream,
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

impl Roster {
    pub fn new(upstream: &Upstream, admin_tokens: &[String], secret: &Secret) -> Self {
        Self {
            upstream: upstream.clone(),
            first_admin: admin_tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect(),
            cookie_keys: secret.keys("seckill v1 console cookie"),
            known: Mutex::default(),
        }
    }

    pub async fn by_token(&self, token: &str) -> Result<Operator, SignInError> {
        let hash = blake3::hash(token.as_bytes());
        if self.first_admin.contains(&hash) {
            return Ok(Operator {
                name: FIRST_ADMIN.into(),
                role: Role::Admin.into(),
                ..Operator::default()
            });
        }
        self.find("the token is not an operator's", |operator| hash == *operator.token_hash).await
    }

    pub async fn by_cookie(&self, cookie: &str) -> Result<Operator, SignInError> {
        let ended = "the sign-in to the console has ended";
        let parts = cookie
            .split_once('.')
            .and_then(|(expires, signature)| Some((expires.parse().ok()?, signature)));
        let parts = parts.filter(|(expires_ms, _)| clock::now_ms() < *expires_ms);
        let (expires_ms, signature) = parts.ok_or(SignInError::Refused(ended))?;
        self.find(ended, |operator| {
            self.cookie_keys.have_signed_hex(&Self::signed(operator, expires_ms), signature)
        })
        .await
    }

    pub async fn cookie_for(&self, token: &str) -> Result<String, SignInError> {
        self.by_token(token).await?;
        // Afresh, or the cookie might be of a generation that has just been signed out.
        self.expire().await;
        let hash = blake3::hash(token.as_bytes());
        let operator = self
            .find("the token has just been replaced", |operator| hash == *operator.token_hash)
            .await?;
        let expires_ms = clock::now_ms() + clock::millis(CONSOLE_SESSION_LASTS);
        Ok(format!("{expires_ms}.{}", self.cookie_keys.sign(&Self::signed(&operator, expires_ms))))
    }

    pub async fn sign_out(&self, name: String) -> Result<(), Status> {
        self.change(name.clone(), name, Kind::SignOut(true)).await.map(drop)
    }

    /// This gateway knows of the change at once.
    pub async fn change(&self, by: String, name: String, kind: Kind) -> Result<Operator, Status> {
        let request = ChangeOperatorRequest { operator: by, name, kind: Some(kind) };
        let changed = self.upstream.operators().change_operator(request).await;
        self.expire().await;
        Ok(changed?.into_inner())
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
    ) -> Result<Operator, SignInError> {
        for max_age in [TRUST_FOR, FETCH_AT_MOST_EVERY] {
            let operators = self.operators(max_age).await.map_err(SignInError::Unavailable)?;
            if let Some(operator) = operators.iter().find(|operator| is_it(operator)) {
                return Ok(operator.clone());
            }
        }
        Err(SignInError::Refused(refusal))
    }

    async fn operators(&self, max_age: Duration) -> Result<Arc<[Operator]>, Unavailable> {
        let mut known = self.known.lock().await;
        if known.tried_at.is_none_or(|at| at.elapsed() > max_age) {
            let mut client = self.upstream.within(FETCH_DEADLINE).operators();
            if let Ok(list) = client.list_operators(ListOperatorsRequest {}).await {
                let mut operators = list.into_inner().operators;
                let admin = operators
                    .extract_if(.., |operator| operator.name == FIRST_ADMIN)
                    .next()
                    .unwrap_or_default();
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
