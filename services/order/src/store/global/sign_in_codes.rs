//! The code that each account has last been sent.

use seckill_platform::database::{Connection, sql};

use crate::store::columns::Result;

const MAX_TRIES: i64 = 5;

pub async fn replace(
    transaction: &mut Connection,
    account_id: &str,
    expires_at_ms: i64,
) -> Result<()> {
    let row = [account_id.into(), rand::random::<i64>().into(), expires_at_ms.into(), 0.into()];
    transaction
        .insert("REPLACE INTO sign_in_codes (account_id, nonce, expires_at_ms, tries)", vec![row])
        .await
}

/// `None` once the code has been used, has run out, or has been guessed at too often.
pub async fn nonce(
    connection: &mut Connection,
    account_id: &str,
    now_ms: i64,
) -> Result<Option<i64>> {
    let query = sql(
        "SELECT nonce FROM sign_in_codes WHERE account_id = ? AND expires_at_ms > ? AND tries < ?",
    );
    let query = query.bind(account_id).bind(now_ms).bind(MAX_TRIES).for_update();
    Ok(connection.fetch_as(query, |row| row.get("nonce")).await?.pop())
}

pub async fn count_try(transaction: &mut Connection, account_id: &str) -> Result<()> {
    let update = sql("UPDATE sign_in_codes SET tries = tries + 1 WHERE account_id = ?");
    transaction.execute(update.bind(account_id)).await.map(drop)
}

/// The next code may then be asked for at once.
pub async fn spend(transaction: &mut Connection, account_id: &str) -> Result<()> {
    transaction
        .execute(sql("DELETE FROM sign_in_codes WHERE account_id = ?").bind(account_id))
        .await?;
    let delete = sql("DELETE FROM account_mails WHERE event = 'sign_in_code' AND account_id = ?");
    transaction.execute(delete.bind(account_id)).await.map(drop)
}

/// With the accounts that were made for a code which nobody used.
pub async fn delete_expired(transaction: &mut Connection, now_ms: i64) -> Result<()> {
    let unused = sql("DELETE FROM accounts WHERE verified_at_ms IS NULL AND id IN (
        SELECT c.account_id FROM sign_in_codes c JOIN passwords p ON p.account_id = c.account_id
        WHERE c.expires_at_ms < ? AND p.hash = '')");
    transaction.execute(unused.bind(now_ms)).await?;
    transaction
        .execute(sql("DELETE FROM sign_in_codes WHERE expires_at_ms < ?").bind(now_ms))
        .await
        .map(drop)
}
