//! Deletes rows that have served their purpose.

use std::time::Duration;

use seckill_platform::{clock, database::Database, retry};

use crate::{accounts, monitor};

const CLEAN_EVERY: Duration = Duration::from_secs(3600);

pub async fn keep_cleaning(database: Database) {
    loop {
        for delete in [accounts::delete_served_requests, monitor::delete_old_traffic] {
            let clean = || async {
                let mut transaction = database.transaction().await?.for_scans();
                transaction.execute(delete(clock::now_ms())).await?;
                transaction.commit().await
            };
            retry::until_ok("the clean-up", clean).await;
        }
        tokio::time::sleep(CLEAN_EVERY).await;
    }
}
