//! Tells the order service that payments can get through. While no gateway does, holds do not expire.

use std::sync::Arc;

use seckill_platform::retry::Outage;
use seckill_proto::HEARTBEAT_EVERY;
use tokio::time::MissedTickBehavior;

use crate::backends::{ids::OrderIds, order_client::OrderClient};

pub async fn keep_beating(order_client: OrderClient, ids: Arc<OrderIds>) {
    let (mut ticks, mut outage) =
        (tokio::time::interval(HEARTBEAT_EVERY), Outage::of("the heartbeat"));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        outage.observe(order_client.heartbeat(ids.worker_number()).await);
    }
}
