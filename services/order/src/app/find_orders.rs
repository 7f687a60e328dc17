//! Operators' lists, searches and exports, which a replica may answer.

use std::{collections::HashMap, time::Duration};

use seckill_domain::{
    Order,
    require::{require_page_limit, require_page_of_ids},
};
use seckill_platform::{
    clock::{millis, now_ms},
    database::{Connection, Database},
    metrics::Counters,
};
use tokio::time::timeout;

pub use crate::store::across::orders::OrderFilter;
use crate::{
    error::Result,
    store::{
        across,
        global::{accounts, uptime},
        sale::payments,
    },
};

const MAX_LAG: Duration = Duration::from_secs(3);
const CONNECT_PATIENCE: Duration = Duration::from_secs(1);
/// Leaves the caller time for the primary's answer.
const QUERY_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Replica {
    pub database: Database,
    /// By who answered them in the end.
    pub reads: Counters,
}

/// With their payments. The primary answers if the replica is away, behind or slow.
pub async fn find(
    primary: &Database,
    replica: Option<&Replica>,
    filter: &OrderFilter,
) -> Result<Vec<Order>> {
    require_page_limit(filter.limit)?;
    if let Some(words) = &filter.words {
        // Outside a transaction: one that lasted as long would hold up the database's clean-up.
        return super::find_orders_by_name::find(&mut primary.read().await?, words, filter).await;
    }
    if let Some(replica) = replica {
        if let Some(snapshot) = recent_snapshot(&replica.database).await
            && let Ok(Ok(orders)) = timeout(QUERY_PATIENCE, find_in(snapshot, filter)).await
        {
            replica.reads.add("replica", 1);
            return Ok(orders);
        }
        replica.reads.add("primary", 1);
    }
    find_in(primary.snapshot().await?, filter).await
}

pub async fn account_names(database: &Database, ids: &[String]) -> Result<HashMap<String, String>> {
    require_page_of_ids(ids)?;
    Ok(accounts::names(&mut database.read().await?, ids.iter().map(String::as_str)).await?)
}

async fn find_in(snapshot: Connection, filter: &OrderFilter) -> Result<Vec<Order>> {
    let mut snapshot = snapshot.for_scans();

    let mut orders = across::orders::matching(&mut snapshot, filter).await?;
    payments::attach(&mut snapshot, &mut orders).await?;
    Ok(orders)
}

/// The gateways' heartbeat, as the replica has it, shows how far behind it is.
async fn recent_snapshot(replica: &Database) -> Option<Connection> {
    let open = async {
        let mut snapshot = replica.snapshot().await.ok()?;
        let beat_at_ms = uptime::last_beat_ms(&mut snapshot).await.ok()?;
        (now_ms() - beat_at_ms <= millis(MAX_LAG)).then_some(snapshot)
    };
    timeout(CONNECT_PATIENCE, open).await.ok()?
}
