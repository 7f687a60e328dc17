//! A row of `delivery_batches`: deliveries of one sale, channel and event, with consecutive ids.

use prost::Message;
use seckill_domain::{Event, OrderId, SaleId};
use seckill_platform::database::{Connection, DatabaseError, Row, Sql, Value, sql};
use seckill_proto::{Channel, DeliveryList, DeliveryState, Named, convert_all, into_all};

use crate::delivery::{Delivery, Notice};

pub type Result<T> = std::result::Result<T, DatabaseError>;

pub const MAX_DELIVERIES: usize = 256;

/// What one worker sends. Rehearsals have queues of their own, so that they hold up nothing real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    pub channel: Channel,
    pub is_rehearsal: bool,
}

impl Queue {
    pub(super) fn name(self) -> &'static str {
        match (self.channel, self.is_rehearsal) {
            (channel, false) => channel.name(),
            (Channel::Mail, true) => "rehearsal mail",
            (_, true) => "rehearsal webhook",
        }
    }
}

/// The part of a queue that takes turns with the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    /// `None` for the accounts' mails.
    pub sale_id: Option<SaleId>,
    pub event: Event,
}

impl Lane {
    pub fn of(notice: &Notice) -> Self {
        Self { sale_id: notice.topic.order().map(|order| order.sale_id), event: notice.event }
    }

    pub(super) fn stored_sale_id(self) -> i64 {
        self.sale_id.map_or(0, i64::from)
    }
}

pub struct Batch {
    pub first_id: i64,
    pub queue: Queue,
    pub claimed_until_ms: i64,
    pub deliveries: Vec<Delivery>,
}

pub fn select() -> Sql {
    sql(
        "SELECT first_id, channel, is_rehearsal, claimed_until_ms, deliveries FROM delivery_batches ",
    )
}

pub fn read(row: &Row) -> Result<Batch> {
    let stored = row.decode("deliveries", DeliveryList::decode)?.unwrap_or_default();
    Ok(Batch {
        first_id: row.get("first_id")?,
        queue: Queue {
            channel: row.parse("channel", Channel::from_name)?,
            is_rehearsal: row.get::<i64>("is_rehearsal")? != 0,
        },
        claimed_until_ms: row.get("claimed_until_ms")?,
        deliveries: convert_all(stored.deliveries)
            .map_err(|_| DatabaseError::Unreadable("deliveries"))?,
    })
}

pub async fn lock(transaction: &mut Connection, first_ids: &[i64]) -> Result<Vec<Batch>> {
    let query = select().push("/*! FORCE INDEX (PRIMARY) */ WHERE first_id IN ");
    transaction.fetch_as(query.list(first_ids.iter().copied()).for_update(), read).await
}

macro_rules! statement {
    ($verb:literal) => {
        concat!(
            $verb,
            " INTO delivery_batches (first_id, sale_id, channel, event, is_rehearsal, request,
            order_prefix, claimed_until_ms, pending, sent, skipped, failed, newest_since_ms, queue,
            due_at_ms, waiting_since_ms, last_error, deliveries)"
        )
    };
}

/// Fails with `Duplicate` for an account's mail that is stored already.
pub async fn insert(transaction: &mut Connection, batches: Vec<Batch>) -> Result<()> {
    transaction.insert(statement!("INSERT"), batches.into_iter().filter_map(row).collect()).await
}

pub async fn replace(transaction: &mut Connection, batches: Vec<Batch>) -> Result<()> {
    transaction.insert(statement!("REPLACE"), batches.into_iter().filter_map(row).collect()).await
}

pub async fn update(transaction: &mut Connection, batch: Batch) -> Result<()> {
    let update = sql("UPDATE delivery_batches SET claimed_until_ms = ?, pending = ?, sent = ?,
        skipped = ?, failed = ?, newest_since_ms = ?, queue = ?, due_at_ms = ?,
        waiting_since_ms = ?, last_error = ?, deliveries = ? WHERE first_id = ?");
    let first_id = batch.first_id;
    let update = changing_values(batch).into_iter().fold(update, Sql::bind);
    transaction.execute(update.bind(first_id)).await.map(drop)
}

/// Orders that share a batch were mostly made at about the same time, so their ids begin alike.
fn common_prefix(mut ids: impl Iterator<Item = OrderId>) -> i64 {
    let Some(OrderId(first)) = ids.next() else { return -1 };
    let differing = ids.fold(0, |bits, id| bits | (id.0 ^ first));
    prefix(first, i64::BITS - differing.leading_zeros())
}

fn prefix(id: i64, dropped_bits: u32) -> i64 {
    id & (-1_i64).unbounded_shl(dropped_bits)
}

/// A batch that has this order has one of these as its `order_prefix`.
pub fn prefixes_of(OrderId(id): OrderId) -> impl Iterator<Item = i64> {
    (0..i64::BITS).map(move |dropped_bits| prefix(id, dropped_bits))
}

fn row(batch: Batch) -> Option<[Value; 18]> {
    let first = &batch.deliveries.first()?.notice;
    let orders = batch.deliveries.iter().filter_map(|each| each.notice.topic.order());
    let fixed: [Value; 7] = [
        batch.first_id.into(),
        Lane::of(first).stored_sale_id().into(),
        first.channel.name().into(),
        first.event.name().into(),
        batch.queue.is_rehearsal.into(),
        first.topic.account_id().map(|_| first.message_id()).into(),
        common_prefix(orders.map(|order| order.order_id)).into(),
    ];
    Vec::from_iter(fixed.into_iter().chain(changing_values(batch))).try_into().ok()
}

fn changing_values(Batch { queue, claimed_until_ms, deliveries, .. }: Batch) -> [Value; 11] {
    let in_state = |state| deliveries.iter().filter(move |each| each.state == state);
    let count = |state| Value::from(in_state(state).count() as i64);
    let pending = || in_state(DeliveryState::Pending);
    let due_at_ms = pending().filter_map(|each| each.due_at_ms).min();
    [
        claimed_until_ms.into(),
        count(DeliveryState::Pending),
        count(DeliveryState::Sent),
        count(DeliveryState::Skipped),
        count(DeliveryState::Failed),
        deliveries.iter().map(|each| each.trying_since_ms).max().into(),
        due_at_ms.map(|_| queue.name()).into(),
        due_at_ms.map(|at_ms| at_ms.max(claimed_until_ms)).into(),
        pending().map(|each| each.trying_since_ms).min().into(),
        pending().find_map(|each| each.last_error.as_deref()).into(),
        DeliveryList { deliveries: into_all(deliveries) }.encode_to_vec().into(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_found_by_each_of_its_orders_and_not_by_distant_ones() {
        let finds = |ids: &[i64], id| {
            let prefix = common_prefix(ids.iter().copied().map(OrderId));
            prefixes_of(OrderId(id)).any(|each| each == prefix)
        };
        for ids in [&[0b1011][..], &[0b1011, 0b1001], &[7, 8], &[1, i64::MAX]] {
            assert!(ids.iter().all(|id| finds(ids, *id)), "{ids:?}");
        }
        assert!(!finds(&[0b1101, 0b1110], 0b1011) && !finds(&[], 5));
    }
}
