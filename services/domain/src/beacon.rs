//! Which round of drand's quicknet a raffle is drawn from.

pub const CHAIN_HASH: &str = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";
const FIRST_ROUND_AT_MS: i64 = 1_692_803_367_000;
const ROUND_MS: u64 = 3_000;
/// Time to close the entries and publish their hash, also with a clock that is a little off.
const AFTER_END_MS: i64 = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beacon {
    /// 0 until the entries are closed.
    pub round: u64,
    /// In hexadecimal. Empty until it has been fetched and checked.
    pub signature: String,
}

/// A published format: the first round that is at least a minute after the end.
pub fn round_after(ends_at_ms: i64) -> u64 {
    let since_first_ms = ends_at_ms.saturating_add(AFTER_END_MS - FIRST_ROUND_AT_MS);
    u64::try_from(since_first_ms).unwrap_or(0).div_ceil(ROUND_MS) + 1
}

pub fn published_at_ms(round: u64) -> i64 {
    FIRST_ROUND_AT_MS.saturating_add_unsigned(round.saturating_sub(1).saturating_mul(ROUND_MS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_is_the_first_a_minute_after_the_end() {
        assert_eq!(published_at_ms(123), 1_692_803_733_000);
        let rounds = [-2_999, 0, 1].map(|off_ms| round_after(1_692_803_673_000 + off_ms));
        assert_eq!(rounds, [123, 123, 124]);
    }
}
