//! Local accounts.

use seckill_domain::Event;
use seckill_proto::{
    CheckPasswordRequest, GetAccountRequest, RegisterRequest, RequestMailRequest,
    ResetPasswordRequest, VerifyEmailRequest,
};

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

pub struct Account {
    pub id: String,
    pub email: String,
    pub name: String,
    pub locale: Option<String>,
    pub verified: bool,
    /// Rises with each new password.
    pub generation: i64,
}

impl From<seckill_proto::Account> for Account {
    fn from(account: seckill_proto::Account) -> Self {
        let seckill_proto::Account { id, email, name, locale, verified, generation } = account;
        Self { id, email, name, locale, verified, generation }
    }
}

impl OrderClient {
    /// Also asks for the mail that verifies the address.
    pub async fn register(
        &self,
        email: String,
        password: String,
        name: String,
        locale: Option<String>,
    ) -> Result<Account> {
        let request = RegisterRequest { email, password, name, locale };
        Ok(self.accounts().register(request).await?.into_inner().into())
    }

    /// `None` for an unknown address and for a wrong password alike.
    pub async fn check_password(&self, email: String, password: String) -> Result<Option<Account>> {
        let checked =
            self.accounts().check_password(CheckPasswordRequest { email, password }).await?;
        Ok(checked.into_inner().account.map(Into::into))
    }

    pub async fn account(&self, id: String) -> Result<Account> {
        Ok(self.accounts().get_account(GetAccountRequest { id }).await?.into_inner().into())
    }

    pub async fn verify_email(&self, token: String) -> Result<Account> {
        Ok(self.accounts().verify_email(VerifyEmailRequest { token }).await?.into_inner().into())
    }

    /// A `dry_run` gives the account as it would be, and changes nothing.
    pub async fn reset_password(
        &self,
        token: &str,
        password: &str,
        dry_run: bool,
    ) -> Result<Account> {
        let request =
            ResetPasswordRequest { token: token.into(), password: password.into(), dry_run };
        Ok(self.accounts().reset_password(request).await?.into_inner().into())
    }

    /// Answers alike whether or not the address has an account.
    pub async fn request_mail(&self, email: String, event: Event) -> Result<()> {
        let event = seckill_proto::Event::from(event).into();
        self.accounts().request_mail(RequestMailRequest { email, event }).await?;
        Ok(())
    }
}
