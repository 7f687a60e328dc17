//! Many changes to one sale's orders in one transaction, each with its stock change and its event.

use std::collections::{BTreeMap, HashMap, HashSet};

use seckill_domain::{
    Actor, BuyerKey, Change, ChangeOutcome, GateAnswer, HistoryEntry, Order, OrderChange, OrderId,
    OrderStatus, PaymentState, Refusal, SaleState, TransferState, exchange, require::require,
    state_machine,
};
use seckill_proto::Action;

use super::locked_sale::LockedSale;
use crate::{
    error::Result,
    store::{
        across,
        global::operator_log,
        sale::{history, order_updates, orders, payments},
    },
};

/// How to find out that a payment's id is recorded for another order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaymentIds {
    LookUp,
    /// For an unpaid order's payment, the insert finds it out, and fails with `Duplicate`.
    AssumeNew,
}

struct Batch<'a> {
    sale: &'a mut LockedSale,
    as_read: HashMap<OrderId, Order>,
    changed: BTreeMap<OrderId, Order>,
    live_buyers: HashSet<BuyerKey>,
    /// Each known payment's order, in any sale.
    payment_owners: HashMap<String, OrderId>,
    history: Vec<(OrderId, HistoryEntry)>,
    actions: Vec<Action>,
    /// The sale is a raffle that is still to be drawn. Looked up only for an exchange.
    is_undrawn: bool,
}

/// `orders` are those that `changes` name, read under the sale's lock. Each change is refused or made
/// on its own, in order.
pub async fn make(
    sale: &mut LockedSale,
    mut orders: Vec<Order>,
    changes: &[OrderChange],
    payment_ids: PaymentIds,
) -> Result<Vec<Result<ChangeOutcome, Refusal>>> {
    let has_exchange = changes.iter().any(|request| matches!(request.change, Change::Exchange(_)));
    let is_undrawn =
        has_exchange && sale.raffle().await?.is_some_and(|raffle| raffle.drawn_at_ms.is_none());
    let transaction = &mut sale.transaction;
    payments::attach(transaction, &mut orders).await?;
    let expired = orders.iter().filter(|order| order.status == OrderStatus::Expired);
    let buyer_keys: Vec<_> = expired.map(|order| order.buyer_key).collect();
    let as_read: HashMap<_, _> = orders.into_iter().map(|order| (order.id, order)).collect();
    let needs_look = |request: &&OrderChange| {
        payment_ids == PaymentIds::LookUp
            || request.change.payment().is_none()
            || as_read
                .get(&request.order_id)
                .is_some_and(|order| order.status != OrderStatus::Unpaid)
    };
    let payment_ids = changes.iter().filter(needs_look).filter_map(reported_payment).collect();
    let mut batch = Batch {
        live_buyers: orders::live_buyers(transaction, sale.id, &buyer_keys).await?,
        payment_owners: across::orders::payment_owners(transaction, payment_ids).await?,
        as_read,
        changed: BTreeMap::new(),
        history: Vec::new(),
        actions: Vec::new(),
        is_undrawn,
        sale,
    };
    if batch.sale.is_called_off() {
        changes.iter().try_for_each(|request| batch.call_off_first(request))?;
    }
    let outcomes = changes.iter().map(|change| batch.apply(change)).collect();

    let transaction = &mut batch.sale.transaction;
    order_updates::save(transaction, &batch.as_read, &batch.changed, batch.sale.now_ms).await?;
    history::add(transaction, batch.sale.id, batch.history).await?;
    // A rehearsal may mark every order as paid, and the operators' log is never deleted.
    if !batch.sale.header.is_rehearsal {
        operator_log::add(transaction, batch.actions).await?;
    }
    Ok(outcomes)
}

pub fn call_off_of(order_id: OrderId) -> OrderChange {
    OrderChange {
        order_id,
        change: Change::CallOff,
        actor: Actor::Service("system".into()),
        gate: None,
    }
}

fn reported_payment(request: &OrderChange) -> Option<&str> {
    match &request.change {
        Change::RefundSucceeded(report) => Some(&report.payment_id),
        other => other.payment().map(|report| &*report.payment_id),
    }
}

/// Such changes would only crowd an order's history.
fn is_bookkeeping(change: &Change) -> bool {
    match change {
        Change::TransferUpdate(update) => update.state == TransferState::Due,
        other => matches!(other, Change::SessionUpdate(_)),
    }
}

impl Batch<'_> {
    /// The job may not have reached the order yet, and nothing must be paid or sent meanwhile.
    fn call_off_first(&mut self, request: &OrderChange) -> Result<(), Refusal> {
        let order_id = request.order_id;
        let order = self.changed.get(&order_id).or(self.as_read.get(&order_id));
        let is_due = order
            .zip(self.sale.header.rules.call_off.as_ref())
            .is_some_and(|(order, call_off)| call_off.ends(order.status));
        if is_due && request.change != Change::CallOff {
            self.apply(&call_off_of(order_id))?;
        }
        Ok(())
    }

    fn apply(&mut self, request: &OrderChange) -> Result<ChangeOutcome, Refusal> {
        let OrderChange { order_id, change, actor, gate } = request;
        if let Change::Exchange(to) = change
            && let Some(claim) = exchange::claim(*order_id, to, self.sale.now_ms)
        {
            self.sale.release_claim(claim);
        }
        let before = self.changed.get(order_id).or(self.as_read.get(order_id));
        let before =
            before.filter(|order| !matches!(actor, Actor::Buyer(key) if *key != order.buyer_key));
        let before = before.ok_or(Refusal::not_found("order"))?.clone();
        if reported_payment(request)
            .and_then(|id| self.payment_owners.get(id))
            .is_some_and(|owner| *owner != before.id)
        {
            return Err(Refusal::conflict(
                "payment_taken",
                "payment_id: it is recorded for another order",
            ));
        }

        if let Change::Exchange(to) = change
            && before.status.is_live()
            && to.variant_id != before.variant_id
        {
            exchange::check_sale(&self.sale.header.rules, self.is_undrawn)?;
            require(self.sale.stocks.by_variant.contains_key(&to.variant_id), || {
                "variant_id: the sale has no such variant".into()
            })?;
            // Whatever has cleared the claim at the gate has also raised the order's version.
            let answer = gate.filter(|gate| gate.order_version == before.version);
            if !self.sale.stocks.covers(to.variant_id, before.quantity)
                || answer.is_some_and(|gate| !gate.granted)
            {
                return Err(SaleState::SoldOut.refusal());
            } else if answer.is_none() {
                return Ok(ChangeOutcome::AskGate(before));
            }
        }
        let could_revive = state_machine::would_revive(&before, change)
            && !self.sale.is_called_off()
            && !self.live_buyers.contains(&before.buyer_key)
            && self.sale.stocks.covers(before.variant_id, before.quantity);
        let can_revive = match *gate {
            Some(GateAnswer { granted, order_version }) if order_version == before.version => {
                granted && could_revive
            }
            _ if could_revive => return Ok(ChangeOutcome::AskGate(before)),
            _ => false,
        };

        let mut order = before.clone();
        let effect = state_machine::apply(&mut order, change, self.sale.now_ms, can_revive)?;
        if order != before {
            order.version += 1;
            self.number_receipt(&mut order, &before);
            self.book(&order, &before, effect.write_off)?;
            if !(effect.events.is_empty() && is_bookkeeping(change)) {
                self.note(&order, change, actor);
            }
        }
        effect.events.iter().for_each(|event| self.sale.log(&order, Some(*event)));
        if effect.events.is_empty() && gate.is_some_and(|gate| gate.granted) {
            // Nothing came of the reservation, and only the log can clear it. That may clear another
            // revival's, whose gateway must learn to ask again.
            if order.status == OrderStatus::Expired {
                order.version += 1;
                self.changed.insert(order.id, order.clone());
            }
            self.sale.log(&order, None);
        }
        Ok(ChangeOutcome::Done(order))
    }

    fn number_receipt(&mut self, order: &mut Order, before: &Order) {
        let new = order.payments.iter_mut().skip(before.payments.len());
        for payment in new.filter(|payment| payment.state == PaymentState::Applied) {
            self.sale.header.receipts += 1;
            payment.receipt = Some(self.sale.header.receipts);
        }
    }

    fn book(&mut self, order: &Order, before: &Order, write_off: i64) -> Result<(), Refusal> {
        if order.variant_id == before.variant_id {
            self.sale.stocks.book(order, before.status)?;
        } else {
            self.sale.stocks.exchange(order, before.variant_id)?;
        }
        let refunded = order.refunded_quantity() - before.refunded_quantity();
        if order.quantity < before.quantity {
            self.sale.stocks.take_back(order.variant_id, refunded)?;
        }
        // An uploaded code is the unit, and has gone out.
        let write_off =
            if self.sale.header.rules.has_uploaded_codes() { refunded } else { write_off };
        if write_off > 0 {
            let stock = self.sale.stocks.get(before.variant_id).stock;
            self.sale.set_stock(before.variant_id, stock - write_off)?;
        }
        if refunded > 0 {
            self.sale.header.claimed -= order.share.unwrap_or(0);
        }
        // The end of a wait for a provider can bring the deadline forward.
        if order.status == OrderStatus::Unpaid {
            self.sale.note_deadline(order);
        }
        if order.status.is_live() {
            self.live_buyers.insert(order.buyer_key);
        } else if before.status.is_live() {
            self.live_buyers.remove(&order.buyer_key);
        }
        self.payment_owners
            .extend(order.payments.iter().map(|payment| (payment.id.clone(), order.id)));
        self.changed.insert(order.id, order.clone());
        Ok(())
    }

    fn note(&mut self, order: &Order, change: &Change, actor: &Actor) {
        let actor = match actor {
            Actor::Buyer(_) => "buyer".to_owned(),
            Actor::Service(name) => name.clone(),
            Actor::Operator(name) => {
                let logged_as = format!("order.{}", change.name());
                let action = operator_log::action(name, &logged_as, Some(order.sale_id), "");
                self.actions.push(Action { order_id: Some(order.id.0), ..action });
                format!("operator:{name}")
            }
        };
        let (version, status, at_ms) = (order.version, order.status, self.sale.now_ms);
        let entry = HistoryEntry { version, at_ms, action: change.name().into(), status, actor };
        if !history::is_implied(order, &entry) {
            self.history.push((order.id, entry));
        }
    }
}
