//! The report on a sale's buyers who may be one person. The rules are in `seckill_domain::look_alikes`.

use std::{collections::HashMap, pin::pin, time::Duration};

use futures_util::TryStreamExt;
use seckill_api::{LookAlike, LookAlikeGroup, LookAlikes};
use seckill_domain::{
    Buyer, BuyerKey, Order, OrderId, ProviderKind, SaleId,
    limits::MAX_PAGE,
    look_alikes::{self, Group, Mark},
};
use seckill_payments::Provider;

use crate::app::{error::Result, state::App};

const MAX_BUYERS: usize = 500_000;
const MAX_GROUPS: usize = 500;
pub(super) const MAX_MEMBERS: usize = 200;
const PATIENCE_FOR_CARDS: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Search {
    members: HashMap<BuyerKey, LookAlike>,
    marks: look_alikes::LookAlikes,
    /// By the provider's id of each.
    payments: HashMap<(ProviderKind, String), BuyerKey>,
    /// From the first of those orders to the last of those payments.
    paid_within_ms: Option<(i64, i64)>,
    incomplete: Vec<String>,
}

pub async fn report(app: &App, sale_id: SaleId) -> Result<LookAlikes> {
    let mut search = Search::default();
    search.read_buyers(app, sale_id).await?;
    for keys in search.members.keys().copied().collect::<Vec<_>>().chunks(MAX_PAGE) {
        for (key, address) in app.order_client.sign_in_addresses(keys).await? {
            search.marks.add(key, Mark::sign_in_address(address));
        }
    }
    for provider in &app.payments.providers {
        let read = tokio::time::timeout(PATIENCE_FOR_CARDS, search.read_cards(&**provider)).await;
        let fault = read
            .map_or(Some("it took too long".into()), |read| read.err().map(|it| it.to_string()));
        search.incomplete.extend(fault.map(|why| {
            format!("not all cards of {} were compared: {why}", provider.kind().title())
        }));
    }
    Ok(search.into_report())
}

impl Search {
    /// Says whether the buyer counts. One who has been erased does not.
    fn add(
        &mut self,
        key: BuyerKey,
        buyer: Option<Buyer>,
        order_id: Option<OrderId>,
        status: &str,
    ) -> bool {
        let Some(Buyer { id, email, .. }) = buyer.filter(|buyer| !buyer.id.is_empty()) else {
            return false;
        };
        let member = || LookAlike {
            buyer: id,
            email,
            order_id: order_id.map(Into::into),
            status: status.into(),
        };
        self.members.entry(key).or_insert_with(member);
        true
    }

    fn add_order(&mut self, order: Order) {
        let key = order.buyer_key;
        if !order.status.is_live()
            || !self.add(key, order.buyer, Some(order.id), order.status.name())
        {
            return;
        }
        if let Some(address) = order.details.and_then(|details| details.address) {
            self.marks.add(key, Mark::address(&address));
            Mark::phone(&address.phone).into_iter().for_each(|mark| self.marks.add(key, mark));
        }
        for payment in order.payments {
            let Some(provider) = payment.provider else { continue };
            let (from_ms, to_ms) = self.paid_within_ms.unwrap_or((i64::MAX, 0));
            self.paid_within_ms =
                Some((from_ms.min(order.created_at_ms), to_ms.max(payment.received_at_ms)));
            self.payments.insert((provider, payment.id), key);
        }
    }

    fn has_room(&mut self) -> bool {
        let has_room = self.members.len() < MAX_BUYERS;
        if !has_room && self.incomplete.is_empty() {
            self.incomplete.push(format!("only the first {MAX_BUYERS} buyers were compared"));
        }
        has_room
    }

    async fn read_buyers(&mut self, app: &App, sale_id: SaleId) -> Result<()> {
        let mut pages = pin!(app.order_client.order_pages(sale_id, false));
        while self.has_room()
            && let Some(orders) = pages.try_next().await?
        {
            orders.into_iter().for_each(|order| self.add_order(order));
        }
        let mut next = Some(Default::default());
        while let Some(after) = next.filter(|_| self.has_room()) {
            let page = app.order_client.list_entries(sale_id, Some(after), MAX_PAGE).await?;
            next = page.get(MAX_PAGE - 1).map(|entry| entry.ticket);
            for entry in page.into_iter().filter(|entry| entry.state.is_open()) {
                self.add(
                    entry.reservation.buyer_key,
                    entry.reservation.buyer,
                    None,
                    entry.state.name(),
                );
            }
        }
        Ok(())
    }

    /// They are asked for each time, so that we store nothing about cards.
    async fn read_cards(
        &mut self,
        provider: &dyn Provider,
    ) -> std::result::Result<(), seckill_payments::Error> {
        let (Some(within_ms), mut after) = (self.paid_within_ms, None) else { return Ok(()) };
        loop {
            let cards;
            (cards, after) = provider.cards(within_ms, after).await?;
            for card in cards {
                if let Some(key) = self.payments.get(&(provider.kind(), card.payment_id)) {
                    self.marks.add(*key, Mark::card(&card.fingerprint, &card.name));
                }
            }
            if after.is_none() {
                return Ok(());
            }
        }
    }

    fn into_report(mut self) -> LookAlikes {
        let groups = self.marks.into_groups();
        if groups.len() > MAX_GROUPS {
            self.incomplete
                .push(format!("these are the first {MAX_GROUPS} of {} groups", groups.len()));
        }
        let view = |Group { likeness, value, buyers }| LookAlikeGroup {
            shares: likeness.name().into(),
            value,
            size: buyers.len(),
            members: buyers
                .iter()
                .take(MAX_MEMBERS)
                .filter_map(|key| self.members.get(key).cloned())
                .collect(),
        };
        LookAlikes {
            items: groups.into_iter().take(MAX_GROUPS).map(view).collect(),
            incomplete: self.incomplete,
        }
    }
}
