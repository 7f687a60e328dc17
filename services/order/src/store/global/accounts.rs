//! Local accounts and their passwords.

use std::collections::HashMap;

use seckill_platform::{
    clock,
    database::{Connection, Row, Sql, sql},
    email,
};
use seckill_proto::Account;

use crate::store::columns::Result;

const SELECT: &str =
    "SELECT a.id, a.email, a.name, a.locale, a.verified_at_ms, p.hash, p.generation,
        p.set_at_ms
    FROM accounts a JOIN passwords p ON p.account_id = a.id ";

pub struct StoredAccount {
    pub account: Account,
    /// Empty for an account that has no password.
    pub password_hash: String,
    pub password_set_at_ms: i64,
}

/// A `Duplicate` if the address is taken.
pub async fn insert(
    transaction: &mut Connection,
    account: &Account,
    password_hash: &str,
) -> Result<()> {
    let now_ms = clock::now_ms();
    let row = [
        account.id.as_str().into(),
        account.email.as_str().into(),
        email::key(&account.email).into(),
        account.name.as_str().into(),
        account.locale.as_deref().into(),
        now_ms.into(),
    ];
    let head = "INSERT INTO accounts (id, email, email_key, name, locale, created_at_ms)";
    transaction.insert(head, vec![row]).await?;
    let row = [
        account.id.as_str().into(),
        password_hash.into(),
        account.generation.into(),
        now_ms.into(),
    ];
    transaction
        .insert("INSERT INTO passwords (account_id, hash, generation, set_at_ms)", vec![row])
        .await
}

pub async fn by_email(connection: &mut Connection, address: &str) -> Result<Option<StoredAccount>> {
    load(connection, sql(SELECT).push("WHERE a.email_key = ?").bind(email::key(address))).await
}

/// Nothing else changes the account, or its password, until the transaction ends.
pub async fn lock_by_email(
    transaction: &mut Connection,
    address: &str,
) -> Result<Option<StoredAccount>> {
    load(
        transaction,
        sql(SELECT).push("WHERE a.email_key = ?").bind(email::key(address)).for_update(),
    )
    .await
}

pub async fn by_id(connection: &mut Connection, id: &str) -> Result<Option<StoredAccount>> {
    // MySQL cannot compare its ASCII column with anything else.
    if uuid::Uuid::try_parse(id).is_err() {
        return Ok(None);
    }
    load(connection, sql(SELECT).push("WHERE a.id = ?").bind(id)).await
}

pub async fn mark_verified(transaction: &mut Connection, id: &str) -> Result<()> {
    let update =
        sql("UPDATE accounts SET verified_at_ms = ? WHERE id = ? AND verified_at_ms IS NULL");
    transaction.execute(update.bind(clock::now_ms()).bind(id)).await?;
    Ok(())
}

/// `account` has the new generation. `false` if the password has been changed meanwhile.
pub async fn set_password(
    transaction: &mut Connection,
    account: &Account,
    hash: &str,
) -> Result<bool> {
    let update = sql("UPDATE passwords SET hash = ?, set_at_ms = ?, generation = generation + 1
        WHERE account_id = ? AND generation = ?");
    let update = update
        .bind(hash)
        .bind(clock::now_ms())
        .bind(account.id.as_str())
        .bind(account.generation - 1);
    Ok(transaction.execute(update).await? == 1)
}

pub async fn raise_generation(transaction: &mut Connection, id: &str) -> Result<()> {
    let update = sql("UPDATE passwords SET generation = generation + 1 WHERE account_id = ?");
    transaction.execute(update.bind(id)).await.map(drop)
}

/// Whether each is verified, and when it was made.
pub async fn verified_and_created(
    connection: &mut Connection,
    ids: Vec<&str>,
) -> Result<HashMap<String, (bool, i64)>> {
    let query = sql("SELECT id, verified_at_ms, created_at_ms FROM accounts WHERE id IN ");
    let read = |row: &Row| {
        let verified = row.get::<Option<i64>>("verified_at_ms")?.is_some();
        Ok((row.get("id")?, (verified, row.get("created_at_ms")?)))
    };
    Ok(connection.fetch_as(query.list(ids), read).await?.into_iter().collect())
}

/// By id. What is no account's id, or has no name, is left out.
pub async fn names<'a>(
    connection: &mut Connection,
    ids: impl Iterator<Item = &'a str>,
) -> Result<HashMap<String, String>> {
    let ids: Vec<_> = ids.filter(|id| uuid::Uuid::try_parse(id).is_ok()).collect();
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let query = sql("SELECT id, name FROM accounts WHERE name <> '' AND id IN ").list(ids);
    let read = |row: &Row| Ok((row.get("id")?, row.get("name")?));
    Ok(connection.fetch_as(query, read).await?.into_iter().collect())
}

pub async fn delete(transaction: &mut Connection, ids: &[String]) -> Result<()> {
    let delete = sql("DELETE FROM accounts WHERE id IN ").list(ids.iter().map(String::as_str));
    transaction.execute(delete).await.map(drop)
}

async fn load(connection: &mut Connection, query: Sql) -> Result<Option<StoredAccount>> {
    let read = |row: &Row| {
        let account = Account {
            id: row.get("id")?,
            email: row.get("email")?,
            name: row.get("name")?,
            locale: row.get("locale")?,
            verified: row.get::<Option<i64>>("verified_at_ms")?.is_some(),
            generation: row.get("generation")?,
        };
        Ok(StoredAccount {
            account,
            password_hash: row.get("hash")?,
            password_set_at_ms: row.get("set_at_ms")?,
        })
    };
    Ok(connection.fetch_as(query, read).await?.pop())
}
