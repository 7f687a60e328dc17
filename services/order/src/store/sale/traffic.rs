//! The gateways' counts of their answers in one sale.

use seckill_platform::database::{Connection, Row, sql};
use seckill_proto::{ReadTrafficRequest, TrafficCount};

use crate::store::columns::Result;

/// The sums for each step of time and each outcome.
pub async fn sums(
    connection: &mut Connection,
    request: ReadTrafficRequest,
) -> Result<Vec<TrafficCount>> {
    let ReadTrafficRequest { sale_id, from_secs, step_secs, steps } = request;
    let query = sql("SELECT CAST(at_secs - (at_secs - ?) % ? AS SIGNED) AS step_at, outcome,
            CAST(SUM(answers) AS SIGNED) AS answers
        FROM traffic WHERE sale_id = ? AND at_secs >= ? AND at_secs < ? GROUP BY step_at, outcome");
    let until_secs = from_secs.saturating_add(step_secs.saturating_mul(steps));
    let query =
        query.bind(from_secs).bind(step_secs).bind(sale_id).bind(from_secs).bind(until_secs);
    let read = |row: &Row| {
        Ok(TrafficCount {
            sale_id,
            at_secs: row.get("step_at")?,
            report_id: 0,
            outcome: row.get("outcome")?,
            count: row.get("answers")?,
        })
    };
    connection.fetch_as(query, read).await
}
