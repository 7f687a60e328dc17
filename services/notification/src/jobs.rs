//! The work beside recording and sending.

use std::{collections::HashSet, time::Duration};

use seckill_platform::{
    clock::{millis, now_ms},
    database::Database,
    lifecycle::Lifecycle,
    retry::{self, Outage},
};
use tokio::time::sleep;

use crate::{
    store::{cleanup, legacy},
    upstream::Upstream,
};

const DAY: Duration = Duration::from_secs(24 * 3600);
const KEEP_SENT_FOR: Duration = DAY.saturating_mul(30);
const KEEP_FAILED_FOR: Duration = DAY.saturating_mul(90);
const CLEAN_EVERY: Duration = Duration::from_secs(3600);
const ADOPT_EVERY: Duration = Duration::from_secs(1);
const LOOK_FOR_REMOVALS_EVERY: Duration = Duration::from_secs(5);

pub fn start(database: &Database, upstream: &Upstream, lifecycle: &Lifecycle) {
    lifecycle.spawn_worker("clean-up", keep_cleaning(database.clone()));
    lifecycle.spawn_worker("adoption", keep_adopting(database.clone()));
    lifecycle.spawn_worker("removal", keep_removing(database.clone(), upstream.clone()));
}

async fn keep_cleaning(database: Database) {
    loop {
        let [sent_before_ms, failed_before_ms] =
            [KEEP_SENT_FOR, KEEP_FAILED_FOR].map(|keep| now_ms() - millis(keep));
        let clean = || cleanup::delete_old(&database, sent_before_ms, failed_before_ms);
        retry::until_ok("the clean-up of deliveries", clean).await;
        sleep(CLEAN_EVERY).await;
    }
}

async fn keep_adopting(database: Database) {
    let step = || legacy::adopt_some(&database);
    retry::keep_working("the last release's deliveries", ADOPT_EVERY, step).await;
}

async fn keep_removing(database: Database, upstream: Upstream) {
    let mut outage = Outage::of("the removal of rehearsals");
    loop {
        sleep(LOOK_FOR_REMOVALS_EVERY).await;
        outage.observe(forget_removed_rehearsals(&database, &upstream).await);
    }
}

async fn forget_removed_rehearsals(database: &Database, upstream: &Upstream) -> anyhow::Result<()> {
    let rehearsals = cleanup::rehearsals(database).await?;
    if rehearsals.is_empty() {
        return Ok(());
    }
    let current: HashSet<_> =
        upstream.log_heads(false).await?.into_iter().map(|(id, _)| id).collect();
    for sale_id in rehearsals.into_iter().filter(|id| !current.contains(id)) {
        if upstream.sale(sale_id).await?.is_none() {
            cleanup::delete_sale(database, sale_id).await?;
        }
    }
    Ok(())
}
