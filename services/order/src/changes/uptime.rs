//! Whether payments could reach us. Gateways send a heartbeat through the order service into the
//! database, the same way that a payment comes, so a gap in the beats is an outage of any of them.

use std::time::Duration;

use seckill_platform::{
    clock::{self, millis},
    database::{Connection, Database, Sql, sql},
};
use seckill_proto::{HEARTBEAT_EVERY, Order};

use crate::error::Result;

/// How long a beat vouches for.
const BEAT_LASTS: Duration = HEARTBEAT_EVERY.saturating_add(Duration::from_millis(500));
const OUTAGE_FROM: Duration = Duration::from_secs(5);
/// A checkout's retries back off, so the grace is as long as the outage, within these bounds.
const SHORTEST_GRACE: Duration = Duration::from_secs(10);
const LONGEST_GRACE: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uptime {
    beat_at_ms: i64,
    outage_began_ms: i64,
    grace_until_ms: i64,
}

impl Uptime {
    pub async fn read(connection: &mut Connection) -> Result<Self> {
        Self::fetch(connection, select()).await
    }

    async fn fetch(connection: &mut Connection, query: Sql) -> Result<Self> {
        let row = connection.fetch_one(query).await?;
        Ok(Self {
            beat_at_ms: row.get("beat_at_ms")?,
            outage_began_ms: row.get("outage_began_ms")?,
            grace_until_ms: row.get("grace_until_ms")?,
        })
    }

    fn after_beat(self, now_ms: i64) -> Self {
        let gap_ms = now_ms - self.beat_at_ms;
        if gap_ms < millis(OUTAGE_FROM) {
            return Self { beat_at_ms: now_ms.max(self.beat_at_ms), ..self };
        }
        // Nothing was running before the very first beat.
        let grace_ms = if self.beat_at_ms == 0 {
            0
        } else {
            gap_ms.clamp(millis(SHORTEST_GRACE), millis(LONGEST_GRACE))
        };
        Self {
            beat_at_ms: now_ms,
            outage_began_ms: self.beat_at_ms + millis(BEAT_LASTS),
            grace_until_ms: self.grace_until_ms.max(now_ms + grace_ms),
        }
    }

    /// Deadlines after this are not enforced yet, as an outage may be under way.
    pub fn horizon_ms(self, now_ms: i64) -> i64 {
        now_ms.min(self.beat_at_ms + millis(BEAT_LASTS))
    }

    /// The new deadline of an overdue order that was running during the last outage.
    pub fn grace_for(self, order: &Order, now_ms: i64) -> Option<i64> {
        (now_ms < self.grace_until_ms && order.created_at_ms <= self.outage_began_ms)
            .then_some(self.grace_until_ms)
    }
}

fn select() -> Sql {
    sql("SELECT beat_at_ms, outage_began_ms, grace_until_ms FROM uptime WHERE id = 1")
}

pub async fn beat(database: &Database, worker_number: Option<i64>) -> Result<()> {
    let mut transaction = database.transaction().await?;
    let uptime =
        Uptime::fetch(&mut transaction, select().for_update()).await?.after_beat(clock::now_ms());
    let update = sql(
        "UPDATE uptime SET beat_at_ms = ?, outage_began_ms = ?, grace_until_ms = ? WHERE id = 1",
    );
    transaction
        .execute(
            update.bind(uptime.beat_at_ms).bind(uptime.outage_began_ms).bind(uptime.grace_until_ms),
        )
        .await?;
    let update = sql("UPDATE worker_leases SET beat_at_ms = ? WHERE number = ?");
    transaction.execute(update.bind(uptime.beat_at_ms).bind(worker_number)).await?;
    Ok(transaction.commit().await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn created_at(created_at_ms: i64) -> Order {
        Order { created_at_ms, ..Order::default() }
    }

    #[test]
    fn holds_that_ran_during_an_outage_get_as_long_again() {
        let steady = Uptime::default().after_beat(100_000).after_beat(101_000);
        assert_eq!(steady.grace_for(&created_at(0), 101_000), None);
        assert_eq!((steady.horizon_ms(101_900), steady.horizon_ms(160_000)), (101_900, 102_500));

        let recovered = steady.after_beat(161_000).after_beat(162_000);
        assert_eq!(recovered.grace_for(&created_at(101_000), 162_000), Some(221_000));
        assert_eq!(recovered.grace_for(&created_at(101_000), 221_000), None);
        assert_eq!(recovered.grace_for(&created_at(161_500), 162_000), None);

        assert_eq!(steady.after_beat(107_000).grace_until_ms, 117_000);
        assert_eq!(steady.after_beat(9_000_000).grace_until_ms, 9_900_000);
    }
}
