//! A sale's accepted and refused purchases over time.

use seckill_api::{Time, Traffic};
use seckill_domain::{Refusal, SaleId};
use seckill_platform::clock;

use crate::{
    app::{error::Result, state::App},
    backends::order_client::{StepCount, TrafficWindow},
    sale::ACCEPTED,
};

const DEFAULT_SECS: i64 = 60;
const MAX_SECS: i64 = 24 * 3600;
const MAX_STEPS: i64 = 120;
/// By then every gateway has reported a second.
const REPORTED_AFTER_SECS: i64 = 1;

/// Without `from`, the window ends now.
pub async fn read(
    app: &App,
    sale_id: SaleId,
    from: Option<Time>,
    secs: Option<i64>,
) -> Result<Traffic> {
    let window = window(from, secs.unwrap_or(DEFAULT_SECS), clock::now_ms())?;
    Ok(sum_up(window, app.order_client.read_traffic(sale_id, window).await?))
}

fn window(
    from: Option<Time>,
    secs: i64,
    now_ms: i64,
) -> std::result::Result<TrafficWindow, Refusal> {
    if !(1..=MAX_SECS).contains(&secs) {
        return Err(Refusal::invalid(format!("secs: must be from 1 to {MAX_SECS}")));
    }
    let step_secs = (secs - 1) / MAX_STEPS + 1;
    let steps = (secs - 1) / step_secs + 1;
    // On whole steps, so that the line does not jump from one reading to the next.
    let up_to_now = ((now_ms / 1000 - REPORTED_AFTER_SECS - 1) / step_secs + 1 - steps) * step_secs;
    Ok(TrafficWindow { from_secs: from.map_or(up_to_now, |time| time.0 / 1000), step_secs, steps })
}

fn sum_up(
    TrafficWindow { from_secs, step_secs, steps }: TrafficWindow,
    counts: Vec<StepCount>,
) -> Traffic {
    let mut traffic = Traffic {
        from: Time(from_secs * 1000),
        step_secs,
        accepted: vec![0; steps as usize],
        refused: vec![0; steps as usize],
        reasons: Default::default(),
    };
    for StepCount { at_secs, outcome, count } in counts {
        let series = if outcome == ACCEPTED {
            &mut traffic.accepted
        } else {
            *traffic.reasons.entry(outcome).or_default() += count;
            &mut traffic.refused
        };
        if let Some(step) = series.get_mut(((at_secs - from_secs) / step_secs) as usize) {
            *step += count;
        }
    }
    traffic
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_has_at_most_120_whole_steps_and_ends_with_the_last_reported_second() {
        let ending_now = |secs| {
            let window = window(None, secs, 1_000_000_500).ok()?;
            Some((window.from_secs, window.step_secs, window.steps))
        };
        assert_eq!(ending_now(1), Some((999_998, 1, 1)));
        assert_eq!(ending_now(120), Some((999_879, 1, 120)));
        assert_eq!(ending_now(121), Some((999_878, 2, 61)));
        assert_eq!(ending_now(MAX_SECS), Some((913_680, 720, 120)));
        assert_eq!([0, -1, MAX_SECS + 1].map(ending_now), [None; 3]);
        assert_eq!(window(Some(Time(7_900)), 600, 1_000_000_500).unwrap().from_secs, 7);
    }

    #[test]
    fn refusals_are_summed_by_step_and_by_reason() {
        let counts =
            [(10, ACCEPTED, 3), (10, "sold_out", 1), (10, "paused", 2), (20, "sold_out", 4)];
        let counts = counts.map(|(at_secs, outcome, count)| StepCount {
            at_secs,
            outcome: outcome.into(),
            count,
        });
        let traffic =
            sum_up(TrafficWindow { from_secs: 10, step_secs: 5, steps: 3 }, counts.into());
        assert_eq!((traffic.accepted, traffic.refused), (vec![3, 0, 0], vec![3, 0, 4]));
        assert_eq!(traffic.reasons, [("paused".into(), 2), ("sold_out".into(), 5)].into());
    }
}
