//! The delivery log, as operators read and change it.

use seckill_domain::{Event, OrderId, SaleId};
use seckill_platform::{
    clock,
    database::{Database, Sql, sql},
};
use seckill_proto::{Channel, DeliveryState, Named};

use super::batch::{self, Result};
use crate::delivery::Delivery;

const BATCHES_PER_PAGE: usize = 64;
/// Each has a column of this name.
const STATES: [DeliveryState; 4] =
    [DeliveryState::Failed, DeliveryState::Pending, DeliveryState::Sent, DeliveryState::Skipped];

/// Without a sale or an order, it leaves out rehearsals.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    pub sale_id: Option<SaleId>,
    pub order_id: Option<OrderId>,
    pub state: Option<DeliveryState>,
    pub channel: Option<Channel>,
}

impl Filter {
    /// Appends conditions for the batches that may have a match.
    fn narrow(self, query: Sql) -> Sql {
        let is_broad = self.sale_id.is_none() && self.order_id.is_none();
        let query = query
            .push_if(" AND sale_id = ?", self.sale_id.map(i64::from))
            .push_if(" AND is_rehearsal = ?", is_broad.then_some(false))
            .push_if(" AND channel = ?", self.channel.map(Named::name));
        let query = match self.order_id {
            Some(id) => query.push(" AND order_prefix IN ").list(batch::prefixes_of(id)),
            None => query,
        };
        match self.state.filter(|state| STATES.contains(state)) {
            Some(state) => query.push(" AND ").push(state.name()).push(" > 0"),
            None => query,
        }
    }

    fn matches(self, delivery: &Delivery) -> bool {
        let order_id = delivery.notice.topic.order().map(|order| order.order_id);
        self.state.is_none_or(|state| state == delivery.state)
            && self.order_id.is_none_or(|id| Some(id) == order_id)
    }
}

/// Newest first.
pub async fn list(
    database: &Database,
    filter: Filter,
    after_id: Option<i64>,
    limit: usize,
) -> Result<Vec<Delivery>> {
    let mut connection = database.read().await?.for_scans();
    let (mut found, mut before_id) = (Vec::new(), after_id.unwrap_or(i64::MAX));
    let index = match filter.order_id {
        Some(_) if connection.is_sqlite() => "INDEXED BY batches_by_order ",
        Some(_) => "FORCE INDEX (batches_by_order) ",
        None => "",
    };
    while found.len() < limit {
        let query =
            filter.narrow(batch::select().push(index).push("WHERE first_id < ?").bind(before_id));
        let query =
            query.push(" ORDER BY first_id DESC LIMIT ?").bind(BATCHES_PER_PAGE.min(limit) as i64);
        let batches = connection.fetch_as(query, batch::read).await?;
        let Some(oldest_id) = batches.last().map(|batch| batch.first_id) else { break };
        let deliveries = batches.into_iter().flat_map(|batch| batch.deliveries.into_iter().rev());
        found.extend(deliveries.filter(|each| each.id < before_id && filter.matches(each)));
        before_id = oldest_id;
    }
    found.truncate(limit);
    Ok(found)
}

pub struct Count {
    pub channel: Channel,
    pub event: Event,
    pub state: DeliveryState,
    pub count: i64,
}

pub async fn count(database: &Database, sale_id: SaleId) -> Result<Vec<Count>> {
    let query = sql("SELECT channel, event,
            CAST(SUM(failed) AS SIGNED) AS failed, CAST(SUM(pending) AS SIGNED) AS pending,
            CAST(SUM(sent) AS SIGNED) AS sent, CAST(SUM(skipped) AS SIGNED) AS skipped
        FROM delivery_batches WHERE sale_id = ? GROUP BY channel, event ORDER BY channel, event");
    let mut counts = Vec::new();
    for row in database.read().await?.fetch_all(query.bind(sale_id.0)).await? {
        let channel = row.parse("channel", Channel::from_name)?;
        let event = row.parse("event", Event::from_name)?;
        for state in STATES {
            if let count @ 1.. = row.get::<i64>(state.name())? {
                counts.push(Count { channel, event, state, count });
            }
        }
    }
    Ok(counts)
}

pub async fn resend(database: &Database, id: i64) -> Result<Option<Delivery>> {
    let query = sql(
        "SELECT first_id FROM delivery_batches WHERE first_id <= ? ORDER BY first_id DESC LIMIT 1",
    );
    let first_ids = first_ids(database, query.bind(id)).await?;
    Ok(resend_in(database, &first_ids, |each| each.id == id).await?.pop())
}

/// One page, oldest first. Gives how many it has changed, and where to go on.
pub async fn resend_page(
    database: &Database,
    filter: Filter,
    after_id: i64,
) -> Result<(usize, Option<i64>)> {
    let query = sql("SELECT first_id FROM delivery_batches WHERE first_id > ?").bind(after_id);
    let query = filter.narrow(query).push(" ORDER BY first_id LIMIT ?");
    let first_ids = first_ids(database, query.bind(BATCHES_PER_PAGE as i64)).await?;
    let resent = resend_in(database, &first_ids, |each| filter.matches(each)).await?;
    Ok((resent.len(), first_ids.get(BATCHES_PER_PAGE - 1).copied()))
}

async fn first_ids(database: &Database, query: Sql) -> Result<Vec<i64>> {
    database.read().await?.for_scans().fetch_as(query, |row| row.get("first_id")).await
}

async fn resend_in(
    database: &Database,
    first_ids: &[i64],
    is_chosen: impl Fn(&Delivery) -> bool,
) -> Result<Vec<Delivery>> {
    let (mut transaction, mut resent) = (database.transaction().await?, Vec::new());
    for mut batch in batch::lock(&mut transaction, first_ids).await? {
        for delivery in batch.deliveries.iter_mut().filter(|each| is_chosen(each)) {
            delivery.resend(clock::now_ms());
            resent.push(delivery.clone());
        }
        batch::update(&mut transaction, batch).await?;
    }
    transaction.commit().await.map(|()| resent)
}
