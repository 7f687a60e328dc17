//! `seckill.v1.SignIns`.

use seckill_platform::database::Database;
use seckill_proto::{
    Account, GetAccountRequest, GetSignInAddressesRequest, ListSignInsRequest, ProvenAccount,
    RecordSignInsResponse, RequestCodeRequest, RequestCodeResponse, SignInList, UseIdentityRequest,
    UseSignInCodeRequest, sign_ins_server::SignIns,
};
use tonic::Request;

use super::reply::{Reply, reply};
use crate::app::{
    accounts::{AccountDeps, codes, identities, sign_in},
    sign_in_history,
};

pub struct SignInsService {
    pub deps: AccountDeps,
    pub for_history: Database,
}

#[tonic::async_trait]
impl SignIns for SignInsService {
    async fn request_code(
        &self,
        request: Request<RequestCodeRequest>,
    ) -> Reply<RequestCodeResponse> {
        codes::request(&self.deps, request.into_inner()).await?;
        reply(RequestCodeResponse {})
    }

    async fn use_code(&self, request: Request<UseSignInCodeRequest>) -> Reply<ProvenAccount> {
        reply(codes::spend(&self.deps, request.into_inner()).await?)
    }

    async fn use_identity(&self, request: Request<UseIdentityRequest>) -> Reply<ProvenAccount> {
        reply(identities::sign_in(&self.deps, request.into_inner()).await?)
    }

    async fn end_sessions(&self, request: Request<GetAccountRequest>) -> Reply<Account> {
        reply(sign_in::end_sessions(&self.deps, &request.get_ref().id).await?)
    }

    async fn record_sign_ins(&self, request: Request<SignInList>) -> Reply<RecordSignInsResponse> {
        sign_in_history::record(&self.for_history, request.into_inner().sign_ins).await?;
        reply(RecordSignInsResponse {})
    }

    async fn list_sign_ins(&self, request: Request<ListSignInsRequest>) -> Reply<SignInList> {
        let ListSignInsRequest { holders, email } = request.into_inner();
        reply(SignInList {
            sign_ins: sign_in_history::list(&self.for_history, holders, email).await?,
        })
    }

    async fn get_sign_in_addresses(
        &self,
        request: Request<GetSignInAddressesRequest>,
    ) -> Reply<SignInList> {
        let holders = request.into_inner().holders;
        reply(SignInList {
            sign_ins: sign_in_history::addresses(&self.for_history, holders).await?,
        })
    }
}
