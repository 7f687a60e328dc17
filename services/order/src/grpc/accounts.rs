//! `seckill.v1.Accounts`.

use seckill_proto::{
    Account, AccountMail, AccountMails, CheckPasswordRequest, CheckPasswordResponse,
    GetAccountRequest, PreparedMail, RegisterRequest, RequestMailRequest, RequestMailResponse,
    ResetPasswordRequest, VerifyEmailRequest, accounts_server::Accounts,
};
use tonic::Request;

use super::reply::{Reply, reply};
use crate::app::accounts::{AccountDeps, mails, register, reset_password, sign_in, verify_email};

pub struct AccountsService {
    pub deps: AccountDeps,
}

#[tonic::async_trait]
impl Accounts for AccountsService {
    async fn register(&self, request: Request<RegisterRequest>) -> Reply<Account> {
        reply(register::register(&self.deps, request.into_inner()).await?)
    }

    async fn check_password(
        &self,
        request: Request<CheckPasswordRequest>,
    ) -> Reply<CheckPasswordResponse> {
        let CheckPasswordRequest { email, password } = request.into_inner();
        let account = sign_in::check_password(&self.deps, &email, password).await?;
        reply(CheckPasswordResponse { account })
    }

    async fn get_account(&self, request: Request<GetAccountRequest>) -> Reply<Account> {
        reply(self.deps.account(&request.get_ref().id).await?)
    }

    async fn verify_email(&self, request: Request<VerifyEmailRequest>) -> Reply<Account> {
        reply(verify_email::verify(&self.deps, &request.get_ref().token).await?)
    }

    async fn reset_password(&self, request: Request<ResetPasswordRequest>) -> Reply<Account> {
        let ResetPasswordRequest { token, password, dry_run } = request.into_inner();
        reply(reset_password::reset(&self.deps, &token, password, dry_run).await?)
    }

    async fn request_mail(
        &self,
        request: Request<RequestMailRequest>,
    ) -> Reply<RequestMailResponse> {
        let request = request.into_inner();
        mails::request(&self.deps, &request.email, request.event()).await?;
        reply(RequestMailResponse {})
    }

    async fn take_mails(&self, request: Request<AccountMails>) -> Reply<AccountMails> {
        reply(AccountMails { mails: mails::take(&self.deps, request.into_inner().mails).await? })
    }

    async fn prepare_mail(&self, request: Request<AccountMail>) -> Reply<PreparedMail> {
        reply(mails::prepare(&self.deps, request.into_inner()).await?)
    }
}
