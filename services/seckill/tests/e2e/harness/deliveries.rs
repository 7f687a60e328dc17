//! The stored deliveries, for tests that look past the API or let time pass.

use prost::Message;
use seckill_platform::database::{Row, sql};
use seckill_proto::{Delivery, DeliveryList, DeliveryState};

use super::App;

const SELECT: &str = "SELECT first_id, channel, deliveries FROM delivery_batches ORDER BY first_id";

fn deliveries_in(row: &Row) -> Vec<Delivery> {
    DeliveryList::decode(row.get::<&[u8]>("deliveries").unwrap()).unwrap().deliveries
}

impl App {
    pub async fn count_deliveries(&self, matches: impl Fn(&Delivery) -> bool) -> usize {
        let mut connection = self.database().await.read().await.unwrap();
        let rows = connection.fetch_all(sql(SELECT)).await.unwrap();
        rows.iter().flat_map(deliveries_in).filter(matches).count()
    }

    /// Oldest first.
    pub async fn edit_deliveries(&self, mut edit: impl FnMut(&mut Delivery)) {
        let mut transaction = self.database().await.transaction().await.unwrap();
        for row in transaction.fetch_all(sql(SELECT).for_update()).await.unwrap() {
            let mut deliveries = deliveries_in(&row);
            deliveries.iter_mut().for_each(&mut edit);
            let count =
                |state| deliveries.iter().filter(|each| each.state() == state).count() as i64;
            let due_at_ms = deliveries.iter().filter_map(|each| each.due_at_ms).min();
            let since_ms = deliveries.iter().map(|each| each.trying_since_ms);
            let update = sql("UPDATE delivery_batches SET pending = ?, failed = ?, queue = ?,
                due_at_ms = ?, newest_since_ms = ?, waiting_since_ms = ?, deliveries = ?
                WHERE first_id = ?")
            .bind(count(DeliveryState::Pending))
            .bind(count(DeliveryState::Failed))
            .bind(due_at_ms.map(|_| row.get::<String>("channel").unwrap()))
            .bind(due_at_ms)
            .bind(since_ms.clone().max())
            .bind(due_at_ms.and(since_ms.min()))
            .bind(DeliveryList { deliveries }.encode_to_vec());
            transaction.execute(update.bind(row.get::<i64>("first_id").unwrap())).await.unwrap();
        }
        transaction.commit().await.unwrap();
    }
}
