//! One buyer for each mailbox, decided under the sale's lock: the gateways' store can lose data.

use std::collections::HashSet;

use seckill_domain::{
    OrderId, Reservation, Rules, TicketId,
    limits::MAX_PAGE,
    mailbox::{self, Claim},
};

use super::locked_sale::LockedSale;
use crate::{
    error::Result,
    store::sale::{entries, mailboxes, orders},
};

pub fn claim_of(rules: &Rules, reservation: &Reservation) -> Option<Claim> {
    mailbox::claim(rules, reservation.buyer.as_ref()?, reservation.buyer_key)
}

/// Gives the reservations whose mailbox another buyer has.
pub async fn claim(
    sale: &mut LockedSale,
    reservations: &[&Reservation],
) -> Result<HashSet<OrderId>> {
    let wanted = |it: &&Reservation| Some((it.order_id, claim_of(&sale.header.rules, it)?));
    let (ids, claims): (Vec<_>, Vec<_>) = reservations.iter().filter_map(wanted).unzip();
    let holders = mailboxes::claim(&mut sale.transaction, sale.id, &claims).await?;
    let is_lost = |(_, claim): &(_, Claim)| holders.get(&claim.mailbox) != Some(&claim.holder);
    Ok(ids.into_iter().zip(claims).filter(is_lost).map(|(id, _)| id).collect())
}

/// For a sale whose new `rules` switch it on. All orders and entries stay.
pub async fn claim_for_earlier_buyers(sale: &mut LockedSale, rules: &Rules) -> Result<()> {
    let (transaction, limit) = (&mut sale.transaction, MAX_PAGE as i64);
    let mut after = Some(OrderId(0));
    while let Some(after_id) = after {
        let page = orders::page(transaction, sale.id, after_id, limit).await?;
        after = page.get(MAX_PAGE - 1).map(|order| order.id);
        let live = page.iter().filter(|order| order.status.is_live());
        let claims = live.filter_map(|it| mailbox::claim(rules, it.buyer.as_ref()?, it.buyer_key));
        mailboxes::claim(transaction, sale.id, &claims.collect::<Vec<_>>()).await?;
    }
    let mut after = Some(TicketId(0));
    while let Some(after_ticket) = after {
        let page = entries::page(transaction, sale.id, after_ticket, limit).await?;
        after = page.get(MAX_PAGE - 1).map(|entry| entry.ticket);
        let open = page.iter().filter(|entry| entry.state.is_open());
        let claims: Vec<_> = open.filter_map(|it| claim_of(rules, &it.reservation)).collect();
        mailboxes::claim(transaction, sale.id, &claims).await?;
    }
    Ok(())
}
