//! Raffles: a seed that is fixed before the first entry, and one draw after the last.

mod draw;
pub mod recipe;
pub(crate) mod store;

pub(crate) use draw::keep_drawing;
use seckill_platform::secret;
use seckill_proto::Raffle;

use crate::{error::Result, ledger::LockedSale};

pub(crate) fn new() -> Raffle {
    let seed = secret::generate();
    Raffle { seed_hash: recipe::seed_hash(&seed), seed, ..Raffle::default() }
}

pub(crate) async fn of(sale: &mut LockedSale) -> Result<Option<Raffle>> {
    if !sale.rules.is_raffle() {
        return Ok(None);
    }
    store::load(&mut sale.transaction, sale.id).await.map(Some)
}

/// Whether the sale is a raffle whose entries are fixed.
pub(crate) async fn is_closed(sale: &mut LockedSale) -> Result<bool> {
    Ok(of(sale).await?.is_some_and(|raffle| raffle.closed_at_ms.is_some()))
}
