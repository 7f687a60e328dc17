//! Whom an announcement is for. A recipient's id is an order's, an entry's ticket or a reminder's.

use std::collections::HashMap;

use seckill_domain::{Audience, Buyer, SaleId};
use seckill_platform::database::{Connection, Row, Sql, sql};

use crate::store::columns::{Result, read_buyer};

fn id_column(audience: Audience) -> &'static str {
    if matches!(audience, Audience::WaitingList | Audience::Entrants) { "ticket" } else { "id" }
}

fn from(query: Sql, sale_id: SaleId, audience: Audience) -> Sql {
    let table = match audience {
        Audience::Buyers => " FROM orders /*! FORCE INDEX (PRIMARY) */",
        Audience::WaitingList | Audience::Entrants => {
            " FROM entries /*! FORCE INDEX (entries_by_ticket) */"
        }
        Audience::Reminders => " FROM reminders /*! FORCE INDEX (PRIMARY) */",
    };
    query.push(table).push(" WHERE sale_id = ?").bind(sale_id.0)
}

/// The `+` keeps SQLite on the index that is in the order of the ids.
fn members(query: Sql, sale_id: SaleId, audience: Audience) -> Sql {
    from(query, sale_id, audience).push(match audience {
        Audience::Buyers => " AND live = 1",
        Audience::WaitingList => " AND +state = 'waiting'",
        Audience::Entrants => " AND +state <> 'withdrawn'",
        Audience::Reminders => " AND is_wanted = 1",
    })
}

/// Of all, and of those who have an e-mail.
pub async fn count(
    connection: &mut Connection,
    sale_id: SaleId,
    audience: Audience,
) -> Result<(i64, i64)> {
    let row = connection
        .fetch_one(members(sql("SELECT COUNT(*) AS n, COUNT(email) AS emails"), sale_id, audience))
        .await?;
    Ok((row.get("n")?, row.get("emails")?))
}

/// Of those who have an e-mail.
pub async fn page(
    connection: &mut Connection,
    sale_id: SaleId,
    audience: Audience,
    after_id: i64,
    limit: i64,
) -> Result<Vec<i64>> {
    let id = id_column(audience);
    let query = members(sql("SELECT ").push(id).push(" AS recipient"), sale_id, audience);
    let query = [" AND email IS NOT NULL AND ", id, " > ? ORDER BY ", id, " LIMIT ?"]
        .into_iter()
        .fold(query, Sql::push);
    connection.fetch_as(query.bind(after_id).bind(limit), |row| row.get("recipient")).await
}

/// Also those who have left the audience since.
pub async fn buyers(
    connection: &mut Connection,
    sale_id: SaleId,
    audience: Audience,
    ids: Vec<i64>,
) -> Result<HashMap<i64, Buyer>> {
    let id = id_column(audience);
    let query = from(
        sql("SELECT ").push(id).push(" AS recipient, buyer_kind, buyer, email, locale"),
        sale_id,
        audience,
    );
    let read = |row: &Row| Ok((row.get("recipient")?, read_buyer(row)?));
    Ok(connection
        .fetch_as(query.push(" AND ").push(id).push(" IN ").list(ids), read)
        .await?
        .into_iter()
        .collect())
}
