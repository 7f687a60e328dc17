//! Whether the database answers, and how many gateways it hears from.

use std::time::Duration;

use seckill_platform::{clock, database::Database};

use crate::store::global::leases;

const GATEWAY_GONE_AFTER: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(3);

/// `None` if the database does not answer.
pub async fn count_gateways(database: &Database) -> Option<i64> {
    let count = async {
        let mut connection = database.read().await?;
        let since_ms = clock::now_ms() - clock::millis(GATEWAY_GONE_AFTER);
        leases::count_beating_since(&mut connection, since_ms).await
    };
    tokio::time::timeout(PATIENCE, count).await.ok()?.ok()
}
