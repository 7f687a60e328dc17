//! Which account each person at an OpenID Connect provider has.

use seckill_platform::{
    clock,
    database::{Connection, sql},
};
use seckill_proto::ProviderIdentity;

use crate::store::columns::Result;

pub async fn account_id(
    connection: &mut Connection,
    identity: &ProviderIdentity,
) -> Result<Option<String>> {
    let query = sql("SELECT account_id FROM identities WHERE who = ?").bind(&identity.key[..]);
    Ok(connection.fetch_as(query, |row| row.get("account_id")).await?.pop())
}

/// One that has an account keeps it.
pub async fn join(
    transaction: &mut Connection,
    identity: &ProviderIdentity,
    to: &str,
) -> Result<()> {
    if account_id(transaction, identity).await?.is_some() {
        return Ok(());
    }
    let row = [
        identity.key[..].into(),
        to.into(),
        identity.provider.as_str().into(),
        clock::now_ms().into(),
    ];
    transaction
        .insert("INSERT INTO identities (who, account_id, provider, created_at_ms)", vec![row])
        .await
}

pub async fn delete_of(transaction: &mut Connection, account_id: &str) -> Result<()> {
    let delete = sql("DELETE FROM identities WHERE account_id = ?").bind(account_id);
    transaction.execute(delete).await.map(drop)
}
