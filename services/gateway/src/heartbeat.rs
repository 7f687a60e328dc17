//! Tells the order service that payments can get through. While no gateway does, holds do not expire.

use std::sync::Arc;

use seckill_platform::retry::Outage;
use seckill_proto::{HEARTBEAT_EVERY, HeartbeatRequest};
use tokio::time::MissedTickBehavior;

use crate::{Unavailable, ids::OrderIds, upstream::Upstream};

pub async fn keep_beating(upstream: Upstream, ids: Arc<OrderIds>) {
    let (mut ticks, mut outage) =
        (tokio::time::interval(HEARTBEAT_EVERY), Outage::of("the heartbeat"));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        outage.observe(
            upstream
                .ledger()
                .heartbeat(HeartbeatRequest { worker_number: ids.worker_number() })
                .await
                .map_err(Unavailable::from),
        );
    }
}
