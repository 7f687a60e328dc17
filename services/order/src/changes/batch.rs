//! Many changes to one sale's orders in one transaction, each with its stock change and its event.

use std::collections::{BTreeMap, HashMap, HashSet};

use seckill_proto::{
    Action, ChangeAllRequest, ChangeAllResponse, ChangeOrdersRequest, ChangeOrdersResponse,
    ChangeResult, CodeSource, Event, GateAnswer, HistoryEntry, MAX_PAGE, Order, OrderChange,
    OrderStatus,
    change::{Kind, Plain},
    change_result,
    order_change::Actor,
};

use super::{rules, store};
use crate::{
    codes,
    error::{Error, Result},
    ledger::{Ledger, LockedSale},
    operators, orders,
    require::require_page_of_ids,
};

pub struct Batch<'a> {
    sale: &'a mut LockedSale,
    as_read: HashMap<i64, Order>,
    changed: BTreeMap<i64, Order>,
    live_holders: HashSet<Vec<u8>>,
    /// Each known payment's order, in any sale.
    payment_owners: HashMap<String, i64>,
    history: Vec<(i64, HistoryEntry)>,
    actions: Vec<Action>,
}

fn kind_of(change: &OrderChange) -> Option<&Kind> {
    change.change.as_ref()?.kind.as_ref()
}

fn reported_payment(change: &OrderChange) -> Option<&str> {
    match kind_of(change)? {
        Kind::PaymentSucceeded(report) | Kind::RefundSucceeded(report) => Some(&report.payment_id),
        _ => None,
    }
}

impl<'a> Batch<'a> {
    /// `orders` are those that `changes` name, read under the sale's lock.
    pub async fn run(
        sale: &'a mut LockedSale,
        mut orders: Vec<Order>,
        changes: &[OrderChange],
    ) -> Result<Vec<Result<change_result::Kind>>> {
        let transaction = &mut sale.transaction;
        orders::payments::attach(transaction, &mut orders).await?;
        let expired = orders.iter().filter(|order| order.status() == OrderStatus::Expired);
        let holders = expired.map(|order| order.holder.as_slice()).collect();
        let live_holders = orders::store::live_holders(transaction, sale.id, holders).await?;
        let payment_ids = changes.iter().filter_map(reported_payment).collect();
        let mut batch = Self {
            live_holders: live_holders.into_iter().collect(),
            payment_owners: orders::payments::owners(transaction, payment_ids).await?,
            as_read: orders.into_iter().map(|order| (order.id, order)).collect(),
            changed: BTreeMap::new(),
            history: Vec::new(),
            actions: Vec::new(),
            sale,
        };
        let results = changes.iter().map(|change| batch.apply(change)).collect();

        let transaction = &mut batch.sale.transaction;
        store::save(transaction, &batch.as_read, &batch.changed).await?;
        store::add_history(transaction, batch.sale.id, batch.history).await?;
        operators::log(transaction, batch.actions).await?;
        Ok(results)
    }

    fn apply(&mut self, change: &OrderChange) -> Result<change_result::Kind> {
        let malformed = || Error::Invalid("the change has no kind or no actor".into());
        let (kind, actor) = kind_of(change).zip(change.actor.as_ref()).ok_or_else(malformed)?;
        let before = self.changed.get(&change.order_id).or(self.as_read.get(&change.order_id));
        let before = before
            .filter(|order| !matches!(actor, Actor::Buyer(holder) if *holder != order.holder));
        let before = before.ok_or(Error::NotFound("order"))?.clone();
        if reported_payment(change)
            .and_then(|id| self.payment_owners.get(id))
            .is_some_and(|owner| *owner != before.id)
        {
            let detail = "payment_id: it is recorded for another order".into();
            return Err(Error::Conflict { code: "payment_taken", detail });
        }

        let could_revive = rules::would_revive(&before, kind)
            && !self.live_holders.contains(&before.holder)
            && self.sale.stocks.covers(before.variant_id, before.quantity);
        let can_revive = match change.gate {
            Some(GateAnswer { granted, order_version }) if order_version == before.version => {
                granted && could_revive
            }
            _ if could_revive => return Ok(change_result::Kind::AskGate(before)),
            _ => false,
        };

        let mut order = before.clone();
        let effect = rules::apply(&mut order, kind, self.sale.now_ms, can_revive)?;
        if order != before {
            order.version += 1;
            self.book(&order, before.status(), effect.write_off)?;
            self.note(&order, kind, actor);
        }
        effect.events.iter().for_each(|event| self.sale.log(&order, *event));
        if effect.events.is_empty() && change.gate.is_some_and(|gate| gate.granted) {
            // Nothing came of the reservation, and only the log can clear it. That may clear another
            // revival's, whose gateway must learn to ask again.
            if order.status() == OrderStatus::Expired {
                order.version += 1;
                self.changed.insert(order.id, order.clone());
            }
            self.sale.log(&order, Event::Unspecified);
        }
        Ok(change_result::Kind::Done(order))
    }

    fn book(&mut self, order: &Order, before: OrderStatus, write_off: bool) -> Result<()> {
        self.sale.stocks.book(order, before)?;
        let is_refund = before.is_live() && order.status() == OrderStatus::Refunded;
        // An uploaded code is the unit, and has gone out.
        if write_off || (is_refund && self.sale.rules.codes() == CodeSource::Uploaded) {
            let stock = self.sale.stocks.get(order.variant_id).stock;
            self.sale.set_stock(order.variant_id, stock - order.quantity)?;
        }
        if is_refund {
            self.sale.claimed -= order.share();
        }
        if order.status().is_live() {
            self.live_holders.insert(order.holder.clone());
        } else if before.is_live() {
            self.live_holders.remove(&order.holder);
        }
        self.payment_owners
            .extend(order.payments.iter().map(|payment| (payment.id.clone(), order.id)));
        self.changed.insert(order.id, order.clone());
        Ok(())
    }

    fn note(&mut self, order: &Order, kind: &Kind, actor: &Actor) {
        let actor = match actor {
            Actor::Buyer(_) => "buyer".to_owned(),
            Actor::Service(name) => name.clone(),
            Actor::Operator(name) => {
                let action = operators::action(
                    name,
                    &format!("order.{}", kind.name()),
                    Some(order.sale_id),
                    "",
                );
                self.actions.push(Action { order_id: Some(order.id), ..action });
                format!("operator:{name}")
            }
        };
        let (version, status, at_ms) = (order.version, order.status, self.sale.now_ms);
        self.history.push((
            order.id,
            HistoryEntry { version, at_ms, action: kind.name().into(), status, actor },
        ));
    }
}

impl Ledger {
    pub async fn change_each(&self, request: ChangeOrdersRequest) -> Result<ChangeOrdersResponse> {
        let ids: Vec<i64> = request.changes.iter().map(|change| change.order_id).collect();
        require_page_of_ids(&ids)?;
        let mut sale = self.lock(request.sale_id).await?;
        let orders =
            orders::store::load(&mut sale.transaction, orders::store::by_ids(sale.id, &ids))
                .await?;
        let mut results = Batch::run(&mut sale, orders, &request.changes).await?;
        let has_codes = sale.rules.has_codes();
        self.finish(sale).await?;
        if has_codes {
            let done = results.iter_mut().filter_map(|result| match result {
                Ok(change_result::Kind::Done(order)) => Some(order),
                _ => None,
            });
            codes::attach(&mut self.database.read().await?, done.collect()).await?;
        }
        let results = results.into_iter().map(|result| ChangeResult {
            kind: Some(result.unwrap_or_else(|error| change_result::Kind::Refused(error.into()))),
        });
        Ok(ChangeOrdersResponse { results: results.collect() })
    }

    /// A page at a time, so that purchases get the lock in between.
    pub async fn change_page(&self, request: ChangeAllRequest) -> Result<ChangeAllResponse> {
        let mut sale = self.lock(request.sale_id).await?;
        let query = orders::store::page_of_sale(sale.id, request.after_id, MAX_PAGE as i64);
        let mut orders = orders::store::load(&mut sale.transaction, query).await?;
        let last_id = orders.last().filter(|_| orders.len() == MAX_PAGE).map(|order| order.id);

        // An expired order is revived only by naming it, and a later deadline is left as it is.
        orders.retain(|order| {
            match request.change.as_ref().and_then(|change| change.kind.as_ref()) {
                Some(Kind::ExtendToMs(pay_by_ms)) => order.pay_by_ms() < *pay_by_ms,
                Some(kind) if kind.plain() == Plain::MarkPaid => {
                    order.status() == OrderStatus::Unpaid
                }
                _ => true,
            }
        });
        let versions: Vec<i64> = orders.iter().map(|order| order.version).collect();
        let change = |order: &Order| OrderChange {
            order_id: order.id,
            change: request.change.clone(),
            actor: Some(Actor::Operator(request.operator.clone())),
            gate: None,
        };
        let changes: Vec<OrderChange> = orders.iter().map(change).collect();
        let mut changed = 0;
        for (result, version) in
            Batch::run(&mut sale, orders, &changes).await?.into_iter().zip(versions)
        {
            match result {
                Ok(change_result::Kind::Done(order)) => {
                    changed += i64::from(order.version > version)
                }
                Ok(_) | Err(Error::Conflict { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        self.finish(sale).await?;
        Ok(ChangeAllResponse { changed, last_id })
    }
}
