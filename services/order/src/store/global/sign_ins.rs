//! When, from where and how buyers have signed in.

use seckill_domain::{BuyerKey, limits::MAX_PAGE};
use seckill_platform::database::{Connection, Row, sql};
use seckill_proto::SignIn;

use super::erasures::key_of_email;
use crate::store::columns::{Result, key_values, read_buyer_key};

pub async fn insert(transaction: &mut Connection, sign_ins: Vec<SignIn>) -> Result<()> {
    let row = |it: SignIn| {
        let email_key = it.email.map(|address| key_of_email(&address).to_vec()).into();
        [
            it.holder.into(),
            it.at_ms.into(),
            it.address.into(),
            it.device.into(),
            it.method.into(),
            email_key,
        ]
    };
    let head = "REPLACE INTO sign_ins (holder, at_ms, address, device, method, email_key)";
    transaction.insert(head, sign_ins.into_iter().map(row).collect()).await
}

/// Newest first.
pub async fn latest(
    connection: &mut Connection,
    holders: Vec<Vec<u8>>,
    limit: i64,
) -> Result<Vec<SignIn>> {
    let query = sql("SELECT holder, at_ms, address, device, method FROM sign_ins WHERE holder IN ");
    let read = |row: &Row| {
        Ok(SignIn {
            at_ms: row.get("at_ms")?,
            device: row.get("device")?,
            method: row.get("method")?,
            ..read_address(row)?
        })
    };
    connection
        .fetch_as(query.list(holders).push(" ORDER BY at_ms DESC LIMIT ?").bind(limit), read)
        .await
}

pub async fn addresses(
    connection: &mut Connection,
    holders: Vec<Vec<u8>>,
    limit: i64,
) -> Result<Vec<SignIn>> {
    let query = sql("SELECT DISTINCT holder, address FROM sign_ins WHERE holder IN ").list(holders);
    connection.fetch_as(query.push(" LIMIT ?").bind(limit), read_address).await
}

fn read_address(row: &Row) -> Result<SignIn> {
    Ok(SignIn { holder: row.get("holder")?, address: row.get("address")?, ..SignIn::default() })
}

/// Every buyer who has signed in with this e-mail.
pub async fn holders_with(connection: &mut Connection, email: &str) -> Result<Vec<BuyerKey>> {
    let query = sql("SELECT DISTINCT holder FROM sign_ins WHERE email_key = ? LIMIT ?");
    connection
        .fetch_as(query.bind(&key_of_email(email)[..]).bind(MAX_PAGE as i64), read_buyer_key)
        .await
}

pub async fn delete_of(transaction: &mut Connection, holders: &[BuyerKey]) -> Result<()> {
    transaction
        .execute(sql("DELETE FROM sign_ins WHERE holder IN ").list(key_values(holders)))
        .await
        .map(drop)
}

/// About a page of them. Says whether any were there.
pub async fn delete_oldest(transaction: &mut Connection, before_ms: i64) -> Result<bool> {
    let query = sql("SELECT MAX(at_ms) AS last_ms FROM
        (SELECT at_ms FROM sign_ins WHERE at_ms < ? ORDER BY at_ms LIMIT ?) oldest");
    let row = transaction.fetch_one(query.bind(before_ms).bind(MAX_PAGE as i64)).await?;
    let Some(last_ms) = row.get::<Option<i64>>("last_ms")? else { return Ok(false) };
    transaction
        .execute(sql("DELETE FROM sign_ins WHERE at_ms <= ?").bind(last_ms))
        .await
        .map(|_| true)
}
