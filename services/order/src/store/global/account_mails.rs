//! Requests for account mails, kept until the notification service has stored them.

use std::time::Duration;

use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
};
use seckill_proto::{AccountMail, Event, Named};

use crate::store::columns::Result;

/// However often somebody asks, an address gets each kind of mail no more often than this.
const AT_MOST_EVERY: Duration = Duration::from_secs(60);
const MAILS_PER_TAKE: i64 = 256;

/// Says whether a mail will go out for this request.
pub async fn request(transaction: &mut Connection, account_id: &str, event: Event) -> Result<bool> {
    let now_ms = clock::now_ms();
    transaction
        .fetch_all(sql("SELECT id FROM accounts WHERE id = ?").bind(account_id).for_update())
        .await?;
    let this = |text| {
        sql(text).push(" WHERE account_id = ? AND event = ?").bind(account_id).bind(event.name())
    };
    let delete_old = this("DELETE FROM account_mails").push(" AND requested_at_ms <= ?");
    transaction.execute(delete_old.bind(now_ms - clock::millis(AT_MOST_EVERY))).await?;
    let is_due =
        transaction.fetch_optional(this("SELECT event FROM account_mails")).await?.is_none();
    if is_due {
        let row = [account_id.into(), event.name().into(), now_ms.into(), false.into()];
        transaction
            .insert(
                "INSERT INTO account_mails (account_id, event, requested_at_ms, taken)",
                vec![row],
            )
            .await?;
    }
    Ok(is_due)
}

pub async fn mark_taken(transaction: &mut Connection, mail: AccountMail) -> Result<()> {
    let update = sql(
        "UPDATE account_mails SET taken = 1 WHERE event = ? AND account_id = ? AND requested_at_ms = ?",
    );
    let update = update.bind(mail.event().name()).bind(mail.account_id);
    transaction.execute(update.bind(mail.requested_at_ms)).await.map(drop)
}

pub async fn not_taken(connection: &mut Connection) -> Result<Vec<AccountMail>> {
    let query =
        sql("SELECT account_id, event, requested_at_ms FROM account_mails WHERE taken = 0 LIMIT ?");
    let read = |row: &Row| {
        Ok(AccountMail {
            account_id: row.get("account_id")?,
            event: row.parse("event", Event::from_name)?.into(),
            requested_at_ms: row.get("requested_at_ms")?,
        })
    };
    connection.fetch_as(query.bind(MAILS_PER_TAKE), read).await
}

/// A request that has been taken serves only to hold back the next one.
pub async fn delete_served(transaction: &mut Connection, now_ms: i64) -> Result<()> {
    let delete = sql("DELETE FROM account_mails WHERE taken = 1 AND requested_at_ms < ?");
    transaction.execute(delete.bind(now_ms - clock::millis(AT_MOST_EVERY))).await.map(drop)
}
