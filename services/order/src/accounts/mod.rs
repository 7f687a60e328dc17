//! Local accounts.

mod hasher;
mod store;

use seckill_platform::{database::Database, email};
use seckill_proto::{
    Account, CheckPasswordRequest, CheckPasswordResponse, RegisterRequest,
    accounts_server::Accounts,
};
use tonic::Request;
use uuid::Uuid;

use self::hasher::Hasher;
use crate::error::{Reply, Result, reply, require, require_line};

const MAX_NAME_CHARS: usize = 200;
const MIN_PASSWORD_CHARS: usize = 8;
const MAX_PASSWORD_CHARS: usize = 1_024;

pub struct AccountsService {
    database: Database,
    hasher: Hasher,
}

impl AccountsService {
    pub fn new(database: Database) -> Self {
        Self { database, hasher: Hasher::default() }
    }

    async fn create(&self, request: RegisterRequest) -> Result<Account> {
        let account = Account {
            id: Uuid::new_v4().to_string(),
            email: request.email.trim().to_owned(),
            name: request.name.trim().to_owned(),
        };
        require(email::is_valid(&account.email), || "email: is not a mail address".into())?;
        require_line("name", &account.name, MAX_NAME_CHARS)?;
        require_password(&request.password)?;
        let hash = self.hasher.hash(request.password).await?;
        store::insert(&self.database, &account, &hash).await?;
        Ok(account)
    }

    async fn sign_in(&self, request: CheckPasswordRequest) -> Result<CheckPasswordResponse> {
        let (account, hash) = store::find_by_email(&self.database, &request.email).await?.unzip();
        let matches = self.hasher.verify(request.password, hash).await?;
        Ok(CheckPasswordResponse { account: account.filter(|_| matches) })
    }
}

fn require_password(password: &str) -> Result<()> {
    require((MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()), || {
        format!("password: must have from {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters")
    })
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
}
