//! Each variant has a line of its own. Units go to its head in the transaction that frees them, so
//! the gate never has them on sale.

use std::collections::BTreeMap;

use seckill_platform::database::Connection;
use seckill_proto::{Entry, EntryState, MAX_PAGE, OrderSource, waiting_list_end_ms};

use super::{Grants, store};
use crate::{error::Result, ledger::LockedSale, raffle};

/// Further back, a position also counts those who have withdrawn.
const EXACT_POSITIONS: i64 = 1_000;

/// The head gets fewer units than it asked for rather than none, so that nobody behind it is served
/// first and no unit is kept back.
pub async fn serve(sale: &mut LockedSale) -> Result<()> {
    let freed = sale.stocks.freed();
    if freed.is_empty() || sale.open_entries == 0 {
        return Ok(());
    }
    let raffle = raffle::of(sale).await?;
    if sale.now_ms >= waiting_list_end_ms(sale.ends_at_ms, sale.pay_within_secs, raffle.as_ref()) {
        return Ok(());
    }
    for (variant_id, mut units) in freed {
        let mut limit = units.min(MAX_PAGE as i64);
        while units > 0 {
            let line =
                store::first_in_line(&mut sale.transaction, sale.id, variant_id, limit).await?;
            if line.is_empty() {
                break;
            }
            let mut grants = Grants::among(sale, &line).await?;
            for entry in line {
                if units > 0 {
                    units -= grants.give(entry, units);
                }
            }
            grants.write(sale, OrderSource::WaitingList).await?;
            // Thousands who have been blocked may head the line.
            limit = MAX_PAGE as i64;
        }
    }
    Ok(())
}

pub async fn add_positions(
    connection: &mut Connection,
    sale_id: i64,
    entries: Vec<&mut Entry>,
) -> Result<()> {
    let mut by_variant: BTreeMap<i64, Vec<&mut Entry>> = BTreeMap::new();
    for entry in entries.into_iter().filter(|entry| entry.state() == EntryState::Waiting) {
        by_variant.entry(entry.variant_id()).or_default().push(entry);
    }
    for (variant_id, entries) in by_variant {
        let places = store::first_places(connection, sale_id, variant_id, EXACT_POSITIONS).await?;
        entries.into_iter().for_each(|entry| entry.position = Some(position(&places, entry.place)));
    }
    Ok(())
}

fn position(first_places: &[i64], place: i64) -> i64 {
    let ahead = first_places.partition_point(|each| *each < place) as i64;
    let unseen = first_places.last().map_or(0, |last| (place - last - 1).max(0));
    ahead + unseen + 1
}

#[cfg(test)]
mod tests {
    use super::position;

    #[test]
    fn a_position_skips_gaps_near_the_head_and_counts_places_beyond() {
        assert_eq!([4, 7, 8, 9, 20].map(|place| position(&[4, 7, 8], place)), [1, 2, 3, 4, 15]);
    }
}
