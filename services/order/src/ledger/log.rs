//! Reading a sale's log.

use prost::Message;
use seckill_platform::database::{Database, DatabaseError, Row, sql};
use seckill_proto::{LogPage, LogRecord, ReadLogRequest};

use crate::error::{Error, Result};

const MAX_RECORDS_PER_PAGE: i64 = 512;
/// A gateway applies a page in one script, during which Redis does nothing else.
/// A page ends with the record that reaches this.
const ENTRIES_PER_PAGE: i64 = 1_024;

pub async fn read_page(database: &Database, request: ReadLogRequest) -> Result<LogPage> {
    let ReadLogRequest { sale_id, after_number } = request;
    let mut connection = database.read().await?;
    let query = sql("SELECT s.log_head, COALESCE(l.at_ms, 0) AS after_at_ms FROM sales s
        LEFT JOIN sale_log l ON l.sale_id = s.id AND l.number = ? WHERE s.id = ?")
    .bind(after_number)
    .bind(sale_id);
    let sale = connection.fetch_optional(query).await?.ok_or(Error::NotFound("sale"))?;
    let (head, after_at_ms): (i64, i64) = (sale.get("log_head")?, sale.get("after_at_ms")?);
    if after_number > head {
        connection.confirm_primary().await?;
    }
    if after_number >= head {
        return Ok(LogPage { records: Vec::new(), head, after_at_ms });
    }

    let span = |select, last: i64| {
        sql(select)
            .push(" FROM sale_log WHERE sale_id = ? AND number > ? AND number <= ? ORDER BY number")
            .bind(sale_id)
            .bind(after_number)
            .bind(last)
    };
    let query = span("SELECT number, entries", head.min(after_number + MAX_RECORDS_PER_PAGE));
    let (mut last, mut entries) = (after_number, 0);
    for row in connection.fetch_all(query).await? {
        if entries < ENTRIES_PER_PAGE {
            last = row.get("number")?;
            entries += row.get::<i64>("entries")?;
        }
    }
    let read = |row: &Row| {
        LogRecord::decode(row.get::<&[u8]>("record")?)
            .map_err(|_| DatabaseError::Unreadable("record"))
    };
    let records = connection.fetch_as(span("SELECT record", last), read).await?;
    Ok(LogPage { records, head, after_at_ms })
}
