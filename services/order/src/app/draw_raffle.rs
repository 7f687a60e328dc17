//! The draw. Its first transaction fixes the entries and the prizes, and with them the result. The
//! others write that result a page at a time, each going on from where the last one stopped, so any
//! number of order services may work on it and any of them may die.

use std::collections::HashMap;

use seckill_domain::{
    EntryState, OrderSource, Prize, Raffle, Refusal, SaleId, TicketId, beacon, limits::MAX_PAGE,
};
use seckill_platform::clock;

use crate::{
    error::{Error, Result},
    ledger::{Ledger, LockedSale, grants},
    raffle::{
        drand,
        recipe::{self, Draw, Ticket},
    },
    store::{
        across,
        sale::{entries, raffles},
    },
};

const TICKETS_PER_READ: i64 = 2_000;

/// Smallest first.
pub async fn due(ledger: &Ledger) -> Result<Vec<SaleId>> {
    Ok(across::sales::with_draw_due(&mut ledger.database.read().await?, clock::now_ms()).await?)
}

pub async fn draw(ledger: &Ledger, sale_id: SaleId) -> Result<()> {
    let Some(raffle) = close(ledger, sale_id).await? else { return Ok(()) };
    let tickets = read_tickets(ledger, sale_id).await?;
    let prizes = seckill_proto::Raffle::from(raffle.clone()).prizes;
    let work = move || {
        let seed = match &raffle.beacon {
            Some(beacon) => recipe::with_beacon(&raffle.seed, &drand::randomness(beacon).ok()?),
            None => raffle.seed,
        };
        let draw = recipe::draw(&seed, tickets, &prizes);
        let places = places_in_line(&draw);
        Some((draw, places))
    };
    let drawn = tokio::task::spawn_blocking(work).await.map_err(|_| Error::Busy("draws"))?;
    let (draw, places) =
        drawn.ok_or(Refusal::invalid("beacon: the stored round is not drand's"))?;
    while write_page(ledger, sale_id, &draw, &places).await? {}
    Ok(())
}

/// `None` if the sale has been extended, paused or called off meanwhile.
pub(super) async fn close(ledger: &Ledger, sale_id: SaleId) -> Result<Option<Raffle>> {
    let mut sale = ledger.lock(sale_id).await?;
    let mut raffle = sale.raffle().await?.ok_or(Refusal::not_found("raffle"))?;
    if raffle.closed_at_ms.is_none() {
        // A pause must not keep the entries open until the round is known.
        let is_put_off = sale.header.paused && raffle.beacon.is_none();
        if is_put_off || sale.is_called_off() || sale.now_ms < sale.header.ends_at_ms {
            return Ok(None);
        }
        raffle.closed_at_ms = Some(sale.now_ms);
        raffle
            .beacon
            .iter_mut()
            .for_each(|it| it.round = beacon::round_after(sale.header.ends_at_ms));
        let is_off = |id| sale.header.rules.off_sale.contains(id);
        let stocks = sale.stocks.by_variant.iter();
        raffle.prizes = stocks
            .map(|(id, stock)| Prize {
                variant_id: *id,
                units: if is_off(id) { 0 } else { stock.available },
            })
            .collect();
        raffles::save(&mut sale.transaction, sale_id, &raffle).await?;
        ledger.finish(sale).await?;
    }
    Ok(Some(raffle))
}

pub(super) async fn read_tickets(ledger: &Ledger, sale_id: SaleId) -> Result<Vec<Ticket>> {
    let mut tickets: Vec<Ticket> = Vec::new();
    loop {
        let after = TicketId(tickets.last().map_or(0, |ticket| ticket.number));
        let page =
            entries::page(&mut ledger.database.read().await?, sale_id, after, TICKETS_PER_READ)
                .await?;
        if page.is_empty() {
            return Ok(tickets);
        }
        tickets.extend(page.iter().map(|entry| Ticket {
            number: entry.ticket.0,
            variant_id: entry.reservation.variant_id.0,
            quantity: entry.reservation.quantity,
        }));
    }
}

/// For each result, its place among those of its variant.
fn places_in_line(draw: &Draw) -> Vec<i64> {
    let mut last: HashMap<i64, i64> = HashMap::new();
    let place = |(ticket, _): &(Ticket, i64)| {
        *last.entry(ticket.variant_id).and_modify(|place| *place += 1).or_insert(1)
    };
    draw.results.iter().map(place).collect()
}

/// Says whether more is left to write.
async fn write_page(ledger: &Ledger, sale_id: SaleId, draw: &Draw, places: &[i64]) -> Result<bool> {
    let mut sale = ledger.lock(sale_id).await?;
    let mut raffle = sale.raffle().await?.ok_or(Refusal::not_found("raffle"))?;
    if sale.header.paused || sale.is_called_off() || raffle.drawn_at_ms.is_some() {
        return Ok(false);
    }
    let rest = draw.results.iter().zip(places).skip(raffle.placed as usize);
    let page: HashMap<_, _> = rest
        .take(MAX_PAGE)
        .map(|((ticket, won), place)| (TicketId(ticket.number), (*won, *place)))
        .collect();
    write_results(&mut sale, &page).await?;

    raffle.placed += page.len() as i64;
    let is_done = raffle.placed as usize >= draw.results.len();
    if is_done {
        (raffle.entries_hash, raffle.drawn_at_ms) = (draw.entries_hash.clone(), Some(sale.now_ms));
        // Of winners who were passed over, or who gave up before anybody was on the list.
        sale.stocks.free_all_available();
    }
    raffles::save(&mut sale.transaction, sale_id, &raffle).await?;
    ledger.finish(sale).await?;
    Ok(!is_done)
}

/// `results` has the units won and the place, by ticket.
async fn write_results(
    sale: &mut LockedSale,
    results: &HashMap<TicketId, (i64, i64)>,
) -> Result<()> {
    let tickets = results.keys().copied().collect();
    let mut entries = entries::with_tickets(&mut sale.transaction, sale.id, tickets).await?;
    for entry in &mut entries {
        (entry.won, entry.place) = results.get(&entry.ticket).copied().unwrap_or_default();
        entry.state = EntryState::Waiting;
    }
    let (winners, others): (Vec<_>, _) = entries.into_iter().partition(|entry| entry.won > 0);
    entries::update(&mut sale.transaction, sale.id, others).await?;
    let mut grants = grants::among(sale, &winners).await?;
    for entry in winners {
        let won = entry.won;
        grants.give(entry, won);
    }
    grants::write(sale, grants, OrderSource::Raffle).await
}
