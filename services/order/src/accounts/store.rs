use seckill_platform::{
    clock,
    database::{Database, DatabaseError, sql},
};
use seckill_proto::Account;

use crate::error::{Error, Result};

/// Addresses are compared without case or surrounding spaces.
fn email_key(address: &str) -> String {
    address.trim().to_lowercase()
}

pub async fn insert(database: &Database, account: &Account, password_hash: &str) -> Result<()> {
    let mut transaction = database.transaction().await?;
    let row = [
        account.id.as_str().into(),
        account.email.as_str().into(),
        email_key(&account.email).into(),
        account.name.as_str().into(),
        clock::now_ms().into(),
    ];
    let head = "INSERT INTO accounts (id, email, email_key, name, created_at_ms)";
    transaction.insert(head, vec![row]).await.map_err(|error| match error {
        DatabaseError::Duplicate => Error::Conflict {
            code: "email_taken",
            detail: "email: an account with this address exists".into(),
        },
        other => other.into(),
    })?;
    let row = [account.id.as_str().into(), password_hash.into()];
    transaction.insert("INSERT INTO passwords (account_id, hash)", vec![row]).await?;
    Ok(transaction.commit().await?)
}

/// The account and its password's hash.
pub async fn find_by_email(
    database: &Database,
    address: &str,
) -> Result<Option<(Account, String)>> {
    let query = sql("SELECT a.id, a.email, a.name, p.hash
         FROM accounts a JOIN passwords p ON p.account_id = a.id
         WHERE a.email_key = ?")
    .bind(email_key(address));
    let Some(row) = database.read().await?.fetch_optional(query).await? else { return Ok(None) };
    let account = Account { id: row.get("id")?, email: row.get("email")?, name: row.get("name")? };
    Ok(Some((account, row.get("hash")?)))
}
