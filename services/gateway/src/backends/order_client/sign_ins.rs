//! Signing in without a password, and the history of all sign-ins.

use std::net::IpAddr;

use seckill_api::{SignInView, Time};
use seckill_domain::BuyerKey;
use seckill_proto::{
    GetAccountRequest, GetSignInAddressesRequest, ListSignInsRequest, ProvenAccount,
    RequestCodeRequest, SignInList, UseIdentityRequest, UseSignInCodeRequest,
};
pub use seckill_proto::{ProviderIdentity, SignIn};

use super::{accounts::Account, channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

/// An account whose owner has shown who they are.
pub struct Proven {
    pub account: Account,
    /// It had a password that was set without proof, whose sessions must end.
    pub is_taken_over: bool,
}

fn proven(ProvenAccount { account, is_taken_over }: ProvenAccount) -> Option<Proven> {
    Some(Proven { account: account?.into(), is_taken_over })
}

impl OrderClient {
    pub async fn request_code(
        &self,
        email: String,
        locale: Option<String>,
        may_register: bool,
    ) -> Result<()> {
        self.sign_ins().request_code(RequestCodeRequest { email, locale, may_register }).await?;
        Ok(())
    }

    pub async fn use_sign_in_code(
        &self,
        email: String,
        code: String,
        join: Option<ProviderIdentity>,
        may_register: bool,
    ) -> Result<Option<Proven>> {
        Ok(proven(
            self.sign_ins()
                .use_code(UseSignInCodeRequest { email, code, join, may_register })
                .await?
                .into_inner(),
        ))
    }

    /// `None` for a new identity without a verified address.
    pub async fn use_identity(
        &self,
        identity: ProviderIdentity,
        verified_email: Option<String>,
        name: String,
        locale: Option<String>,
    ) -> Result<Option<Proven>> {
        let request = UseIdentityRequest { identity: Some(identity), verified_email, name, locale };
        Ok(proven(self.sign_ins().use_identity(request).await?.into_inner()))
    }

    /// Gives the account with its new generation.
    pub async fn end_sessions(&self, id: String) -> Result<Account> {
        Ok(self.sign_ins().end_sessions(GetAccountRequest { id }).await?.into_inner().into())
    }

    pub async fn record_sign_ins(&self, sign_ins: Vec<SignIn>) -> Result<()> {
        self.sign_ins().record_sign_ins(SignInList { sign_ins }).await?;
        Ok(())
    }

    pub async fn list_sign_ins(
        &self,
        buyer_keys: &[BuyerKey],
        email: Option<String>,
    ) -> Result<Vec<SignInView>> {
        let request =
            ListSignInsRequest { holders: buyer_keys.iter().map(Vec::from).collect(), email };
        let found = self.sign_ins().list_sign_ins(request).await?.into_inner().sign_ins;
        let view = |SignIn { at_ms, address, device, method, .. }| SignInView {
            at: Time(at_ms),
            address,
            device,
            method,
        };
        Ok(found.into_iter().map(view).collect())
    }

    pub async fn sign_in_addresses(
        &self,
        buyer_keys: &[BuyerKey],
    ) -> Result<Vec<(BuyerKey, IpAddr)>> {
        let request =
            GetSignInAddressesRequest { holders: buyer_keys.iter().map(Vec::from).collect() };
        let found = self.sign_ins().get_sign_in_addresses(request).await?.into_inner().sign_ins;
        let read = |it: SignIn| Some((it.holder.try_into().ok()?, it.address.parse().ok()?));
        Ok(found.into_iter().filter_map(read).collect())
    }
}
