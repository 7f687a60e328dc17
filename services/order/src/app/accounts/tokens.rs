//! The tokens in the mails that verify an address and reset a password.
//!
//! None is stored. Each is signed together with the account's generation, so a new password voids
//! all that came before it, and a reset works once.

use std::time::Duration;

use seckill_domain::Refusal;
use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};
use seckill_proto::{Account, Event, Named};

const VERIFY_WITHIN: Duration = Duration::from_secs(3 * 24 * 3600);
const RESET_WITHIN: Duration = Duration::from_secs(3600);

pub fn bad_token() -> Refusal {
    Refusal::invalid("token: it has expired or been used; ask for a new mail")
}

pub struct Tokens(Keys);

impl Tokens {
    pub fn new(secret: &Secret) -> Self {
        Self(secret.keys("seckill v1 account token"))
    }

    pub fn issue(&self, account: &Account, purpose: Event, now_ms: i64) -> String {
        let lasts = if purpose == Event::ResetPassword { RESET_WITHIN } else { VERIFY_WITHIN };
        let expires_ms = now_ms + clock::millis(lasts);
        format!(
            "{}.{expires_ms}.{}",
            account.id,
            self.0.sign(&Self::signed(account, purpose, expires_ms))
        )
    }

    /// Eight digits, to be typed.
    pub fn code(&self, account_id: &str, nonce: i64) -> String {
        let hash = self.0.sign(format!("code.{account_id}.{nonce}").as_bytes());
        let number = u64::from_be_bytes(hash.as_bytes().first_chunk().copied().unwrap_or_default());
        format!("{:08}", number % 100_000_000)
    }

    pub fn account_id(token: &str) -> &str {
        token.split('.').next().unwrap_or_default()
    }

    pub fn is_valid(&self, token: &str, account: &Account, purpose: Event, now_ms: i64) -> bool {
        let mut parts = token.splitn(3, '.').skip(1);
        let expires_ms = parts.next().and_then(|text| text.parse().ok());
        let signature = parts.next();
        expires_ms.zip(signature).is_some_and(|(expires_ms, signature)| {
            now_ms < expires_ms
                && self.0.have_signed_hex(&Self::signed(account, purpose, expires_ms), signature)
        })
    }

    fn signed(account: &Account, purpose: Event, expires_ms: i64) -> Vec<u8> {
        format!("{}.{}.{}.{expires_ms}", purpose.name(), account.id, account.generation)
            .into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_good_for_one_account_purpose_password_and_hour() {
        let tokens = Tokens::new(&"s".repeat(32).parse().unwrap());
        let account = Account { id: "a".into(), generation: 1, ..Account::default() };
        let token = tokens.issue(&account, Event::ResetPassword, 0);
        assert!(tokens.is_valid(&token, &account, Event::ResetPassword, 3_599_999));
        assert!(!tokens.is_valid(&token, &account, Event::ResetPassword, 3_600_000));
        assert!(!tokens.is_valid(
            &token.replace("3600000", "9600000"),
            &account,
            Event::ResetPassword,
            0
        ));
        assert!(!tokens.is_valid(&token, &account, Event::VerifyEmail, 0));
        for other in [
            Account { id: "b".into(), ..account.clone() },
            Account { generation: 2, ..account.clone() },
        ] {
            assert!(!tokens.is_valid(&token, &other, Event::ResetPassword, 0));
        }
    }
}
