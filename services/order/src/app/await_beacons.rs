//! A raffle that is drawn from drand waits here, from its end until its round has been published.

use seckill_domain::{Beacon, Refusal, SaleId, beacon};
use seckill_platform::clock;

use super::draw_raffle;
use crate::{
    error::Result,
    ledger::Ledger,
    raffle::{drand, recipe},
    store::{across, sale::raffles},
};

async fn waiting(ledger: &Ledger) -> Result<Vec<SaleId>> {
    Ok(across::sales::with_beacon_due(&mut ledger.database.read().await?, clock::now_ms()).await?)
}

async fn stored(ledger: &Ledger, sale_id: SaleId) -> Result<seckill_domain::Raffle> {
    let raffle = raffles::find(&mut ledger.database.read().await?, sale_id).await?;
    Ok(raffle.ok_or(Refusal::not_found("raffle"))?)
}

/// Publishes the hash of each list while nobody can know the round. It waits for no relay.
pub async fn seal_lists(ledger: &Ledger) -> Result<bool> {
    for sale_id in waiting(ledger).await? {
        if stored(ledger, sale_id).await?.entries_hash.is_empty()
            && draw_raffle::close(ledger, sale_id).await?.is_some()
        {
            let hash = recipe::entries_hash(&mut draw_raffle::read_tickets(ledger, sale_id).await?);
            amend(ledger, sale_id, |raffle| raffle.entries_hash = hash).await?;
        }
    }
    Ok(false)
}

/// A round that cannot be had holds up only its own raffle.
pub async fn fetch_rounds(ledger: &Ledger, relay_url: &str) -> anyhow::Result<bool> {
    let mut outcome = Ok(false);
    for sale_id in waiting(ledger).await? {
        let raffle = stored(ledger, sale_id).await?;
        let Some(Beacon { round, .. }) = raffle.beacon else { continue };
        if !raffle.entries_hash.is_empty() && beacon::published_at_ms(round) <= clock::now_ms() {
            match drand::fetch(relay_url, round).await {
                Ok(beacon) => amend(ledger, sale_id, |raffle| raffle.beacon = Some(beacon)).await?,
                Err(error) => outcome = Err(error),
            }
        }
    }
    outcome
}

async fn amend(
    ledger: &Ledger,
    sale_id: SaleId,
    change: impl FnOnce(&mut seckill_domain::Raffle),
) -> Result<()> {
    let mut sale = ledger.lock(sale_id).await?;
    let Some(mut raffle) = sale.raffle().await?.filter(|_| !sale.is_called_off()) else {
        return Ok(());
    };
    change(&mut raffle);
    raffles::save(&mut sale.transaction, sale_id, &raffle).await?;
    ledger.finish(sale).await
}
