//! Commits reservations that stay pending: their gateway died before it published, or RabbitMQ lost
//! them or is away.

use std::time::Duration;

use seckill_platform::{clock, retry::Outage};
use seckill_proto::KillMessage;

use super::{
    context::SaleContext, follower::Follower, log_reader::LogReader, progress::OVERDUE_AFTER,
};
use crate::backends::{Unavailable, gate::Phase, ids};

const SWEEP_EVERY: Duration = Duration::from_millis(500);

pub async fn keep_sweeping(follower: &Follower) {
    let mut outage = Outage::of("the commit of overdue reservations");
    loop {
        follower.saw_pending().await;
        tokio::time::sleep(follower.reader.context.deps.paced(SWEEP_EVERY).min(OVERDUE_AFTER))
            .await;
        outage.observe(sweep(&follower.reader).await);
    }
}

/// One batch at a time, and the log is followed before each.
async fn sweep(reader: &LogReader) -> Result<(), Unavailable> {
    let (SaleContext { deps, .. }, gate_id) = (&*reader.context, &reader.context.gate_id());
    let (mut from, before_ms) = (0, reader.progress.lock().overdue_before_ms(clock::now_ms()));
    // A gate that does not follow the log would never clear what is committed here.
    while reader.catch_up().await?.phase == Phase::Open {
        let (next, mut reservations) = deps.gate.scan_pending(gate_id, from).await?;
        // A time in the future comes from a gateway with a wrong clock, and says nothing.
        let on_time = before_ms..clock::now_ms() + clock::millis(OVERDUE_AFTER);
        reservations.retain(|each| !on_time.contains(&each.created_at_ms));
        if !reservations.is_empty() {
            let count = reservations.len() as u64;
            // What is committed from here says nothing of the queue.
            let newest_ms = reservations.iter().map(|each| ids::made_at_ms(each.order_id)).max();
            reader.progress.lock().pass_over(newest_ms.unwrap_or(0));
            let kills = KillMessage { sale_id: gate_id.sale_id, reservations };
            deps.order_client.commit(kills).await?;
            deps.metrics.swept.inc_by(count);
        }
        from = next;
        if from == 0 {
            break;
        }
    }
    Ok(())
}
