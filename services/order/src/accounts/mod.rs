//! Local accounts.

mod hasher;
mod outbox;
pub mod store;
mod tokens;

pub use outbox::delete_served_requests;
use seckill_platform::{clock, database::Database, email, secret::Secret};
use seckill_proto::{
    Account, AccountMail, AccountMails, CheckPasswordRequest, CheckPasswordResponse, Event,
    GetAccountRequest, MAX_LOCALE_BYTES, PreparedMail, RegisterRequest, RequestMailRequest,
    RequestMailResponse, ResetPasswordRequest, VerifyEmailRequest, accounts_server::Accounts,
};
use tonic::Request;
use uuid::Uuid;

use self::{hasher::Hasher, store::Stored, tokens::Tokens};
use crate::{
    error::{Error, Reply, Result, reply},
    require::{require, require_line},
};

const MAX_NAME_CHARS: usize = 200;
const MIN_PASSWORD_CHARS: usize = 8;
const MAX_PASSWORD_CHARS: usize = 1_024;

pub struct AccountsService {
    database: Database,
    hasher: Hasher,
    tokens: Tokens,
}

fn bad_token() -> Error {
    Error::Invalid("token: it has expired or been used; ask for a new mail".into())
}

fn require_password(password: &str) -> Result<()> {
    require((MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()), || {
        format!("password: must have from {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters")
    })
}

impl AccountsService {
    pub fn new(database: Database, secret: &Secret) -> Self {
        Self { database, hasher: Hasher::default(), tokens: Tokens::new(secret) }
    }

    async fn find(&self, id: &str) -> Result<Option<Stored>> {
        store::by_id(&mut self.database.read().await?, id).await
    }

    async fn create(&self, request: RegisterRequest) -> Result<Account> {
        let account = Account {
            id: Uuid::new_v4().to_string(),
            email: request.email.trim().to_owned(),
            name: request.name.trim().to_owned(),
            locale: request.locale,
            verified: false,
            generation: 1,
        };
        require(email::is_valid(&account.email), || "email: is not a mail address".into())?;
        require_line("name", &account.name, MAX_NAME_CHARS)?;
        require(account.locale().len() <= MAX_LOCALE_BYTES, || {
            "locale: write a tag such as en or zh-CN".into()
        })?;
        require_password(&request.password)?;
        let hash = self.hasher.place()?.hash(request.password).await?;
        let mut transaction = self.database.transaction().await?;
        store::insert(&mut transaction, &account, &hash).await?;
        outbox::request(&mut transaction, &account.id, Event::VerifyEmail).await?;
        transaction.commit().await?;
        Ok(account)
    }

    async fn sign_in(&self, request: CheckPasswordRequest) -> Result<CheckPasswordResponse> {
        // First, so that a flood that is refused costs the database nothing.
        let place = self.hasher.place()?;
        let stored = store::by_email(&mut self.database.read().await?, &request.email).await?;
        let (account, hash) = stored.map(|stored| (stored.account, stored.password_hash)).unzip();
        let matches = place.verify(request.password, hash).await?;
        Ok(CheckPasswordResponse { account: account.filter(|_| matches) })
    }

    /// Whoever has a token has read a mail to the address, so either kind verifies it.
    async fn redeem(&self, token: &str, purpose: Event) -> Result<Account> {
        let token = token.trim();
        let account = self.find(Tokens::account_id(token)).await?.map(|stored| stored.account);
        let account = account
            .filter(|account| self.tokens.is_valid(token, account, purpose, clock::now_ms()));
        Ok(Account { verified: true, ..account.ok_or_else(bad_token)? })
    }

    async fn verify(&self, token: &str) -> Result<Account> {
        let account = self.redeem(token, Event::VerifyEmail).await?;
        let mut transaction = self.database.transaction().await?;
        store::mark_verified(&mut transaction, &account.id).await?;
        transaction.commit().await?;
        Ok(account)
    }

    async fn reset(&self, request: ResetPasswordRequest) -> Result<Account> {
        let mut account = self.redeem(&request.token, Event::ResetPassword).await?;
        account.generation += 1;
        require_password(&request.password)?;
        if request.dry_run {
            return Ok(account);
        }
        let hash = self.hasher.place()?.hash(request.password).await?;
        let mut transaction = self.database.transaction().await?;
        store::mark_verified(&mut transaction, &account.id).await?;
        if !store::set_password(&mut transaction, &account, &hash).await? {
            return Err(bad_token());
        }
        transaction.commit().await?;
        Ok(account)
    }

    async fn ask_for_mail(&self, request: RequestMailRequest) -> Result<RequestMailResponse> {
        let stored = store::by_email(&mut self.database.read().await?, &request.email).await?;
        if let Some(stored) = stored {
            let mut transaction = self.database.transaction().await?;
            outbox::request(&mut transaction, &stored.account.id, request.event()).await?;
            transaction.commit().await?;
        }
        Ok(RequestMailResponse {})
    }

    /// The token's time runs from now, so a mail that was held up still works.
    async fn prepare(&self, mail: AccountMail) -> Result<PreparedMail> {
        let is_open = |stored: &Stored| match mail.event() {
            Event::VerifyEmail => !stored.account.verified,
            _ => {
                stored.account.generation == 1 || stored.password_set_at_ms <= mail.requested_at_ms
            }
        };
        let account =
            self.find(&mail.account_id).await?.filter(is_open).map(|stored| stored.account);
        let token = account
            .as_ref()
            .map(|account| self.tokens.issue(account, mail.event(), clock::now_ms()));
        Ok(PreparedMail { account, token: token.unwrap_or_default() })
    }
}

#[tonic::async_trait]
impl Accounts for AccountsService {
    async fn register(&self, request: Request<RegisterRequest>) -> Reply<Account> {
        reply(self.create(request.into_inner()).await)
    }

    async fn check_password(
        &self,
        request: Request<CheckPasswordRequest>,
    ) -> Reply<CheckPasswordResponse> {
        reply(self.sign_in(request.into_inner()).await)
    }

    async fn get_account(&self, request: Request<GetAccountRequest>) -> Reply<Account> {
        let stored = self.find(&request.get_ref().id).await?;
        reply(stored.map(|stored| stored.account).ok_or(Error::NotFound("account")))
    }

    async fn verify_email(&self, request: Request<VerifyEmailRequest>) -> Reply<Account> {
        reply(self.verify(&request.get_ref().token).await)
    }

    async fn reset_password(&self, request: Request<ResetPasswordRequest>) -> Reply<Account> {
        reply(self.reset(request.into_inner()).await)
    }

    async fn request_mail(
        &self,
        request: Request<RequestMailRequest>,
    ) -> Reply<RequestMailResponse> {
        reply(self.ask_for_mail(request.into_inner()).await)
    }

    async fn take_mails(&self, request: Request<AccountMails>) -> Reply<AccountMails> {
        reply(
            outbox::take(&self.database, request.into_inner().mails)
                .await
                .map(|mails| AccountMails { mails }),
        )
    }

    async fn prepare_mail(&self, request: Request<AccountMail>) -> Reply<PreparedMail> {
        reply(self.prepare(request.into_inner()).await)
    }
}
