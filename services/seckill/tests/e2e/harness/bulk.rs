//! Thousands of orders and entries, made at the order service: over HTTP they would take minutes.

use std::ops::Range;

use seckill_platform::clock::now_ms;
use seckill_proto::{
    Buyer, BuyerKind, ChangeEntriesRequest, EntryChange, KillMessage, Reservation,
    entries_client::EntriesClient, entry_change, ledger_client::LedgerClient,
};

use super::{App, SECRET, Sale};

const PAGE: usize = 1_000;

/// Of the buyer whom `App::buyer` gives for this number. The order's id is the number.
fn reservations(sale: &Sale, buyers: Range<usize>) -> Vec<Reservation> {
    let reservation = |number| {
        let id = format!("buyer-{number}");
        Reservation {
            order_id: number as i64,
            holder: seckill_domain::Buyer::key_of("shop", &id).into(),
            buyer: Some(Buyer {
                kind: BuyerKind::Shop.into(),
                email: Some(format!("{id}@example.com")),
                id,
                locale: None,
            }),
            variant_id: sale.variant(0).parse().unwrap(),
            quantity: 1,
            amount: 1999,
            created_at_ms: now_ms(),
            revival: false,
            exchange_of: None,
        }
    };
    buyers.map(reservation).collect()
}

impl App {
    pub async fn add_orders(&self, sale: &Sale, buyers: Range<usize>) {
        for page in reservations(sale, buyers).chunks(PAGE) {
            let kills =
                KillMessage { sale_id: sale.id.parse().unwrap(), reservations: page.into() };
            LedgerClient::new(self.order_link(SECRET)).commit(kills).await.unwrap();
        }
    }

    pub async fn add_entries(&self, sale: &Sale, buyers: Range<usize>) {
        for page in reservations(sale, buyers).chunks(PAGE) {
            let enter = |each: &Reservation| EntryChange {
                kind: Some(entry_change::Kind::Enter(each.clone())),
            };
            let request = ChangeEntriesRequest {
                sale_id: sale.id.parse().unwrap(),
                changes: page.iter().map(enter).collect(),
            };
            EntriesClient::new(self.order_link(SECRET)).change_entries(request).await.unwrap();
        }
    }
}
