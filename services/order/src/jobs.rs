//! The work that nobody asks for. Each job is a loop around one use case.

use std::time::Duration;

use seckill_platform::{
    database::Database,
    lifecycle::Lifecycle,
    retry::{self, Outage},
};
use tokio::time::sleep;

use crate::{
    app::{clean_up, draw_raffle, expire_holds},
    ledger::Ledger,
};

const EXPIRE_EVERY: Duration = Duration::from_millis(250);
const LOOK_FOR_DRAWS_EVERY: Duration = Duration::from_millis(500);
const CLEAN_EVERY: Duration = Duration::from_secs(3600);

pub fn start(ledger: &Ledger, lifecycle: &Lifecycle) {
    lifecycle.spawn_worker("expiry", keep_expiring(ledger.clone()));
    lifecycle.spawn_worker("raffles", keep_drawing(ledger.clone()));
    lifecycle.spawn_worker("clean-up", keep_cleaning(ledger.database.clone()));
}

async fn keep_expiring(ledger: Ledger) {
    let mut outage = Outage::of("the expiry of holds");
    loop {
        if outage.observe(expire_holds::sweep(&ledger).await) != Some(true) {
            sleep(EXPIRE_EVERY).await;
        }
    }
}

async fn keep_drawing(ledger: Ledger) {
    let mut outage = Outage::of("the draw of raffles");
    loop {
        outage.observe(draw_raffle::draw_all_due(&ledger).await);
        sleep(LOOK_FOR_DRAWS_EVERY).await;
    }
}

async fn keep_cleaning(database: Database) {
    loop {
        retry::until_ok("the clean-up", || clean_up::delete_served_mail_requests(&database)).await;
        retry::until_ok("the clean-up", || clean_up::delete_old_traffic(&database)).await;
        sleep(CLEAN_EVERY).await;
    }
}
