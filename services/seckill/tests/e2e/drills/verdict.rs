//! What must hold after any single fault.

use std::collections::{BTreeMap, BTreeSet};

use seckill_platform::database::{Row, sql};
use serde_json::json;

use super::crowd::{Crowd, History, STOCK};
use crate::harness::{App, Sale, until};

struct Stored {
    buyer: String,
    status: String,
    payments: i64,
}

impl Stored {
    fn is_live(&self) -> bool {
        matches!(&*self.status, "unpaid" | "paid")
    }
}

async fn stored_orders(app: &App, sale: &Sale) -> BTreeMap<i64, Stored> {
    let query = sql("SELECT id, buyer, status,
            (SELECT COUNT(*) FROM payments p WHERE p.sale_id = o.sale_id AND p.order_id = o.id) AS payments
        FROM orders o WHERE sale_id = ?");
    let read = |row: &Row| {
        let order = Stored {
            buyer: row.get("buyer")?,
            status: row.get("status")?,
            payments: row.get("payments")?,
        };
        Ok((row.get("id")?, order))
    };
    let mut connection = app.database().await.read().await.unwrap();
    connection
        .fetch_as(query.bind(sale.id.parse::<i64>().unwrap()), read)
        .await
        .unwrap()
        .into_iter()
        .collect()
}

/// Returns once something has been sold since the healing, and every 202 so far has its order.
pub async fn recovered(app: &App, crowd: &Crowd) {
    let healed = std::time::Instant::now();
    crowd.send(STOCK / 10);
    crowd.until("it sells again", |history| history.last_accepted > Some(healed)).await;
    every_202_has_its_order(app, crowd).await;
}

/// Call it right after the strike. It prints how soon a new buyer is served, and how soon committed.
pub async fn resumes(what: &str, app: &App, crowd: &Crowd) {
    let (struck, first) = (std::time::Instant::now(), crowd.read(|history| history.buyers));
    crowd.send(STOCK / 10);
    crowd
        .until("it sells again", |history| history.told.values().any(|buyer| *buyer >= first))
        .await;
    let sells = struck.elapsed();
    every_202_has_its_order(app, crowd).await;
    println!(
        "{what}: it sells after {sells:.1?}, and has committed after {:.1?}",
        struck.elapsed()
    );
}

async fn every_202_has_its_order(app: &App, crowd: &Crowd) {
    let told = crowd.read(|history| history.told.clone());
    until("every 202 has its order", async || {
        let stored = stored_orders(app, &crowd.sale()).await;
        told.keys().all(|id| stored.contains_key(id))
    })
    .await;
}

/// Sells the rest, and gives the number of orders checked.
pub async fn check(app: &App, crowd: Crowd, redis_lost_data: bool) -> usize {
    let sale = crowd.sale();
    crowd.disperse().await;
    until("the remaining stock has sold", async || {
        let available = app.books(&sale).await[0] as usize;
        crowd.send(available + 10);
        crowd.disperse().await;
        available == 0
    })
    .await;
    every_202_has_its_order(app, &crowd).await;

    let stored = stored_orders(app, &sale).await;
    let winners: Vec<&str> =
        stored.values().filter(|order| order.is_live()).map(|order| &*order.buyer).collect();
    assert_eq!(winners.len(), STOCK, "live orders");
    assert_eq!(winners.iter().collect::<BTreeSet<_>>().len(), STOCK, "buyers with a live order");
    crowd.read(|history| compare(history, &stored, redis_lost_data));

    app.all_delivered().await;
    let mails = app.mailbox.all().await;
    let mailed: BTreeSet<_> = mails
        .iter()
        .map(|mail| (mail["MessageID"].as_str(), mail["To"][0]["Address"].as_str()))
        .collect();
    for (id, order) in stored.iter().filter(|(_, order)| order.is_live()) {
        let (message_id, to) =
            (format!("{id}-1-created@example.com"), format!("{}@example.com", order.buyer));
        assert!(mailed.contains(&(Some(&message_id), Some(&to))), "order {id} has no mail");
    }
    assert_eq!(app.books(&sale).await[0], 0);
    assert_eq!(app.admin.get("/admin/dead-letters").await.expect(200)["items"], json!([]));
    stored.len()
}

fn compare(history: &History, stored: &BTreeMap<i64, Stored>, redis_lost_data: bool) {
    assert!(history.sold_out > 0 && !history.paid.is_empty() && !history.cancelled.is_empty());
    assert!(redis_lost_data || history.forgotten.is_empty(), "{:?}", history.forgotten);
    for (id, buyer) in &history.told {
        let order = &stored[id];
        assert_eq!(order.buyer, format!("buyer-{buyer}"), "order {id}");
        let expected = match (history.cancelled.contains(id), history.paid.contains(id)) {
            (true, _) => "cancelled",
            (_, true) => "paid",
            _ => "unpaid",
        };
        let is_excused = redis_lost_data && order.status == "rejected";
        assert!(
            order.status == expected || is_excused,
            "order {id} is {}, not {expected}",
            order.status
        );
        assert_eq!(order.payments, i64::from(history.paid.contains(id)), "payments of order {id}");
    }
}
