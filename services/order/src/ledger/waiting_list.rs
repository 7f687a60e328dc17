//! Each variant has a line of its own. Units go to its head in the transaction that frees them, so
//! the gate never has them on sale.

use seckill_domain::{OrderSource, limits::MAX_PAGE, waiting_list_end_ms};

use super::{grants, locked_sale::LockedSale};
use crate::{error::Result, store::sale::entries};

/// The head gets fewer units than it asked for rather than none, so that nobody behind it is served
/// first and no unit is kept back.
pub async fn serve(sale: &mut LockedSale) -> Result<()> {
    let freed = sale.stocks.freed();
    if freed.is_empty() || sale.header.open_entries == 0 {
        return Ok(());
    }
    let raffle = sale.raffle().await?;
    let end_ms =
        waiting_list_end_ms(sale.header.ends_at_ms, sale.header.pay_within_secs, raffle.as_ref());
    if sale.now_ms >= end_ms {
        return Ok(());
    }
    for (variant_id, mut units) in freed {
        let mut limit = units.min(MAX_PAGE as i64);
        while units > 0 {
            let line =
                entries::first_in_line(&mut sale.transaction, sale.id, variant_id, limit).await?;
            if line.is_empty() {
                break;
            }
            let mut grants = grants::among(sale, &line).await?;
            for entry in line {
                if units > 0 {
                    units -= grants.give(entry, units);
                }
            }
            grants::write(sale, grants, OrderSource::WaitingList).await?;
            // Thousands who have been blocked may head the line.
            limit = MAX_PAGE as i64;
        }
    }
    Ok(())
}
