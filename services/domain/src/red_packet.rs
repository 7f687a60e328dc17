//! Splitting a sum at random, one share at a time.

use rand::{Rng, RngExt};

/// Every share gets one minor unit, and of the rest up to twice the mean. A share's expectation is
/// exactly the mean of what is left, so it is the same for early and late takers.
pub fn take_share(unclaimed: &mut i64, shares_left: i64, random: &mut impl Rng) -> i64 {
    let spare = (*unclaimed - shares_left).max(0);
    let extra = if shares_left <= 1 {
        spare
    } else {
        // The second term rounds up or down without bias. Rounding down would favour the last.
        (random.random_range(0..=2 * spare) + random.random_range(0..shares_left)) / shares_left
    };
    *unclaimed -= 1 + extra;
    1 + extra
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use rand::{SeedableRng, rngs::StdRng};

    use super::take_share;
    use crate::limits::MAX_PRICE;

    fn split(mut total: i64, count: i64, random: &mut StdRng) -> Vec<i64> {
        (1..=count).rev().map(|left| take_share(&mut total, left, random)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn shares_are_at_least_one_and_add_up_for_any_sum_and_count(
            count in prop_oneof![1..5_i64, 1..500_i64],
            spare in prop_oneof![0..4_i64, 0..10_000_i64, 0..MAX_PRICE - 500],
            seed: u64,
        ) {
            let shares = split(count + spare, count, &mut StdRng::seed_from_u64(seed));
            prop_assert!(shares.iter().all(|share| *share >= 1));
            prop_assert_eq!(shares.iter().sum::<i64>(), count + spare);
        }
    }

    #[test]
    fn early_and_late_takers_can_expect_the_same() {
        const PACKETS: i64 = 20_000;
        let mut random = StdRng::seed_from_u64(1);
        // With few units to spare, rounding decides everything.
        for total in [7, 10_000] {
            let mut sums = [0; 5];
            for _ in 0..PACKETS {
                sums.iter_mut()
                    .zip(split(total, 5, &mut random))
                    .for_each(|(sum, share)| *sum += share);
            }
            let expected = PACKETS * total / 5;
            assert!(sums.iter().all(|sum| (sum - expected).abs() < expected / 50), "{sums:?}");
        }
    }
}
