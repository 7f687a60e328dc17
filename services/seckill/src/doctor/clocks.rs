use seckill_platform::clock;

use super::report::Report;

/// Gateways open a sale by their own clocks, and order services end holds by theirs.
const MAX_SKEW_MS: i64 = 500;

/// The other clock was read between two readings of ours, so a slow answer is not taken for skew.
pub async fn compare_clock(
    report: &mut Report,
    read_ms: impl Future<Output = anyhow::Result<i64>>,
) -> anyhow::Result<()> {
    let before_ms = clock::now_ms();
    let theirs_ms = read_ms.await?;
    let skew_ms = theirs_ms - theirs_ms.clamp(before_ms, clock::now_ms().max(before_ms));
    let found = format!("{skew_ms:+} ms from this machine's");
    report.require("clock", found, skew_ms.abs() <= MAX_SKEW_MS, "run NTP on every machine");
    Ok(())
}
