//! Each variant has a line of its own. Units go to its head in the transaction that frees them, so
//! the gate never has them on sale.

use seckill_domain::{OrderSource, limits::MAX_PAGE, waiting_list_end_ms};

use super::{
    grants,
    locked_sale::{LockedSale, MAX_RESTOCK_FOR_WAITING},
};
use crate::{
    error::Result,
    store::sale::{entries, variants},
};

/// Any number of blocked buyers may head a line. Past this many, a transaction withholds its units,
/// and a job goes on.
const MAX_PASSED_OVER: usize = MAX_PAGE;
/// Likewise for the orders that it makes, since withheld units can pile up.
const MAX_GRANTED: usize = MAX_RESTOCK_FOR_WAITING as usize;

/// The head gets fewer units than it asked for rather than none, so that nobody behind it is served
/// first and no unit is kept back.
pub async fn serve(sale: &mut LockedSale) -> Result<()> {
    let mut freed = sale.stocks.freed();
    freed.retain(|(variant_id, _)| !sale.header.rules.off_sale.contains(variant_id));
    if freed.is_empty() || sale.header.open_entries == 0 {
        return Ok(());
    }
    let raffle = sale.raffle().await?;
    let end_ms =
        waiting_list_end_ms(sale.header.ends_at_ms, sale.header.pay_within_secs, raffle.as_ref());
    if sale.now_ms >= end_ms {
        return Ok(());
    }
    let (mut passed_over, mut granted) = (0, 0);
    for (variant_id, mut units) in freed {
        let mut limit = units.min(MAX_PAGE as i64);
        while units > 0 {
            let line =
                entries::first_in_line(&mut sale.transaction, sale.id, variant_id, limit).await?;
            if line.is_empty() {
                break;
            }
            if passed_over >= MAX_PASSED_OVER || granted >= MAX_GRANTED {
                sale.withhold(variant_id, units)?;
                break;
            }
            let price = variants::price(&mut sale.transaction, sale.id, variant_id).await?;
            let mut grants = grants::among(sale, &line).await?;
            for entry in line {
                if units > 0 {
                    units -= grants.give_at_most_at(entry, units, price);
                }
            }
            granted += grants.reservations.len();
            passed_over += grants.decided.len() - grants.reservations.len();
            grants::write(sale, grants, OrderSource::WaitingList).await?;
            limit = MAX_PAGE as i64;
        }
    }
    Ok(())
}
