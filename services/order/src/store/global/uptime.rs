//! The one row that holds the gateways' last heartbeat and the last outage.

use seckill_domain::uptime::Uptime;
use seckill_platform::database::{Connection, Sql, sql};

use crate::store::columns::Result;

pub async fn read(connection: &mut Connection) -> Result<Uptime> {
    fetch(connection, select()).await
}

pub async fn lock(transaction: &mut Connection) -> Result<Uptime> {
    fetch(transaction, select().for_update()).await
}

pub async fn last_beat_ms(connection: &mut Connection) -> Result<i64> {
    connection.fetch_one(sql("SELECT beat_at_ms FROM uptime")).await?.get("beat_at_ms")
}

pub async fn save(transaction: &mut Connection, uptime: Uptime) -> Result<()> {
    let update = sql(
        "UPDATE uptime SET beat_at_ms = ?, outage_began_ms = ?, grace_until_ms = ? WHERE id = 1",
    );
    let update =
        update.bind(uptime.beat_at_ms).bind(uptime.outage_began_ms).bind(uptime.grace_until_ms);
    transaction.execute(update).await.map(drop)
}

fn select() -> Sql {
    sql("SELECT beat_at_ms, outage_began_ms, grace_until_ms FROM uptime WHERE id = 1")
}

async fn fetch(connection: &mut Connection, query: Sql) -> Result<Uptime> {
    let row = connection.fetch_one(query).await?;
    Ok(Uptime {
        beat_at_ms: row.get("beat_at_ms")?,
        outage_began_ms: row.get("outage_began_ms")?,
        grace_until_ms: row.get("grace_until_ms")?,
    })
}
