//! How winners follow from public data. It is a published format: docs/guides/raffles.md states it, and
//! past raffles are verified with it. Everything that is hashed is plain text.

use std::collections::HashMap;

use seckill_proto::Prize;
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub number: i64,
    pub variant_id: i64,
    pub quantity: i64,
}

#[derive(Debug)]
pub struct Draw {
    pub entries_hash: String,
    /// Every ticket in drawn order, with the units that it wins.
    pub results: Vec<(Ticket, i64)>,
}

pub fn seed_hash(seed: &str) -> String {
    hex::encode(Sha256::digest(seed))
}

/// What takes the seed's place in a raffle that is drawn from a beacon.
pub fn with_beacon(seed: &str, randomness: &str) -> String {
    format!("{seed}:{randomness}")
}

/// Sorts them by number.
pub fn entries_hash(tickets: &mut [Ticket]) -> String {
    tickets.sort_unstable_by_key(|ticket| ticket.number);
    let mut list = Sha256::new();
    for Ticket { number, variant_id, quantity } in tickets {
        list.update(format!("{number},{variant_id},{quantity}\n"));
    }
    hex::encode(list.finalize())
}

/// Every rank depends on the whole list, so no entry can be changed without changing the draw.
pub fn draw(seed: &str, mut tickets: Vec<Ticket>, prizes: &[Prize]) -> Draw {
    let entries_hash = entries_hash(&mut tickets);
    tickets.sort_by_cached_key(|ticket| {
        Sha256::digest(format!("{seed}:{entries_hash}:{}", ticket.number))
    });

    let mut left: HashMap<i64, i64> =
        prizes.iter().map(|prize| (prize.variant_id, prize.units)).collect();
    let win = |ticket: Ticket| {
        let left = left.entry(ticket.variant_id).or_default();
        let won = ticket.quantity.min(*left).max(0);
        *left -= won;
        (ticket, won)
    };
    Draw { entries_hash, results: tickets.into_iter().map(win).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tickets(count: i64, quantity: i64) -> Vec<Ticket> {
        (1..=count).map(|number| Ticket { number, variant_id: 7, quantity }).collect()
    }

    /// The expected values come from `sha256sum` and `sort`.
    #[test]
    fn a_draw_is_the_one_that_the_published_recipe_gives() {
        let draw = draw("abc", tickets(4, 2), &[Prize { variant_id: 7, units: 3 }]);
        assert_eq!(
            draw.entries_hash,
            "1ae806ba2ad29ed74cc184c79b2e19c36f04e76e92e88dee2415a6482c4568d9"
        );
        let results: Vec<_> =
            draw.results.iter().map(|(ticket, won)| (ticket.number, *won)).collect();
        assert_eq!(results, [(1, 2), (3, 1), (2, 0), (4, 0)]);
    }

    #[test]
    fn every_ticket_has_the_same_chance() {
        let mut wins = [0; 5];
        for seed in 0..2_000 {
            let draw = draw(&seed.to_string(), tickets(5, 1), &[]);
            wins[draw.results[0].0.number as usize - 1] += 1;
        }
        assert!(wins.iter().all(|wins| (340..460).contains(wins)), "{wins:?}");
    }
}
