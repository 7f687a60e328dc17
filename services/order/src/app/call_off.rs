//! Calling a sale off. One transaction stops all that makes orders, and writes down the rest as
//! announcements. So it goes on after any crash, and nothing is sold meanwhile.

use seckill_domain::{
    Announcement, AnnouncementKind, Audience, CallOff, EntryState, OrderId, Sale, TicketId,
    announcement,
};

use crate::{
    error::Result,
    ledger::{
        LockedSale,
        order_changes::{self, PaymentIds},
    },
    store::sale::{announcements, entries, orders, raffles, recipients},
};

/// The caller stores `sale`.
pub async fn begin(locked: &mut LockedSale, sale: &mut Sale, request: CallOff) -> Result<()> {
    announcement::check_text("message", &request.message)?;
    let (now_ms, transaction) = (locked.now_ms, &mut locked.transaction);
    // Later, most who have asked for a reminder have an order, and would be told twice.
    let is_upcoming = now_ms < sale.terms.starts_at_ms;
    for (audience, total) in [
        (Audience::Buyers, recipients::count(transaction, sale.id, Audience::Buyers).await?.0),
        (Audience::Entrants, sale.open_entries),
        (
            Audience::Reminders,
            if is_upcoming {
                recipients::count(transaction, sale.id, Audience::Reminders).await?.0
            } else {
                0
            },
        ),
    ] {
        if total > 0 {
            let work = Announcement::of(sale.id, AnnouncementKind::CallOff, audience, now_ms);
            announcements::save(transaction, &Announcement { total, ..work }).await?;
        }
    }
    raffles::give_up(transaction, sale.id).await?;
    sale.terms.end(now_ms);
    sale.terms.rules.waiting_list = false;
    // A ticket that has been handed over is worth nothing without its event.
    let refunds_fulfilled = request.refunds_fulfilled || sale.terms.rules.event.is_some();
    sale.terms.rules.call_off = Some(CallOff { at_ms: now_ms, refunds_fulfilled, ..request });
    locked.header.rules = sale.terms.rules.clone();
    Ok(locked.release_withheld()?)
}

/// Cancels or refunds a page of orders. Their own event tells each buyer. Those who keep theirs get a mail.
pub async fn end_orders(sale: &mut LockedSale, work: &mut Announcement, limit: i64) -> Result<()> {
    let mut page =
        orders::page(&mut sale.transaction, sale.id, OrderId(work.after_id), limit).await?;
    (work.is_open, work.after_id) =
        (page.len() as i64 == limit, page.last().map_or(0, |order| order.id.0));
    page.retain(|order| order.status.is_live());
    work.done += page.len() as i64;
    let call_off = sale.header.rules.call_off.clone().unwrap_or_default();
    let staying = page.extract_if(.., |order| !call_off.ends(order.status));
    sale.mail(work.id, staying.map(|order| order.id.0).collect());
    let changes: Vec<_> = page.iter().map(|order| order_changes::call_off_of(order.id)).collect();
    for outcome in order_changes::make(sale, page, &changes, PaymentIds::LookUp).await? {
        outcome?;
    }
    Ok(())
}

/// Withdraws a page of entries, and has their buyers told.
pub async fn end_entries(sale: &mut LockedSale, work: &mut Announcement, limit: i64) -> Result<()> {
    let mut page =
        entries::page(&mut sale.transaction, sale.id, TicketId(work.after_id), limit).await?;
    (work.is_open, work.after_id) =
        (page.len() as i64 == limit, page.last().map_or(0, |entry| entry.ticket.0));
    page.retain(|entry| entry.state.is_open());
    page.iter_mut().for_each(|entry| entry.state = EntryState::Withdrawn);
    work.done += page.len() as i64;
    sale.header.open_entries -= page.len() as i64;
    sale.mail(work.id, page.iter().map(|entry| entry.ticket.0).collect());
    Ok(entries::update(&mut sale.transaction, sale.id, page).await?)
}
