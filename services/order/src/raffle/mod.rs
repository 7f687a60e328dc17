//! Raffles: a seed that is fixed before the first entry, and one draw after the last.

mod draw;
pub mod recipe;
pub(crate) mod store;

pub(crate) use draw::keep_drawing;
use seckill_proto::Raffle;

use crate::{error::Result, ledger::LockedSale};

pub(crate) fn new() -> Raffle {
    let seed = hex::encode(rand::random::<[u8; 32]>());
    Raffle { seed_hash: recipe::seed_hash(&seed), seed, ..Raffle::default() }
}

/// Whether the sale is a raffle whose entries are fixed.
pub(crate) async fn is_closed(sale: &mut LockedSale) -> Result<bool> {
    Ok(sale.rules.is_raffle()
        && store::load(&mut sale.transaction, sale.id).await?.closed_at_ms.is_some())
}
