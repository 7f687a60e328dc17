//! The one way to change a sale: lock its row, change things, append one log record, commit.

use prost::Message;
use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
    trace,
};
use seckill_proto::{Event, LogRecord, Order, OrderEntry, OrderStatus, Rules, StockEntry};

use super::stocks::{Stock, Stocks};
use crate::{
    catalog::store::read_rules,
    error::{Error, Result},
    require::require,
};

/// Each unit that is added may become an order in the same transaction.
const MAX_RESTOCK_FOR_WAITING: i64 = 10_000;

pub struct LockedSale {
    pub transaction: Connection,
    pub id: i64,
    /// Read after the lock was granted.
    pub now_ms: i64,
    pub pay_within_secs: i64,
    pub ends_at_ms: i64,
    pub rules: Rules,
    pub paused: bool,
    /// `seckill.v1.Sale` explains these three.
    pub open_entries: i64,
    pub blocked: i64,
    pub claimed: i64,
    /// No unpaid order is due before this. Only the expiry sweep moves it later.
    pub next_expiry_ms: Option<i64>,
    pub stocks: Stocks,
    sold_out_at_ms: Option<i64>,
    /// Of the orders made here: when the gate accepted the last one.
    last_purchase_ms: Option<i64>,
    stocks_as_read: Stocks,
    record: LogRecord,
}

impl LockedSale {
    pub async fn lock(mut transaction: Connection, id: i64) -> Result<Self> {
        let query = sql("SELECT log_head, pay_within_secs, ends_at_ms, rules, paused_at_ms,
                open_entries, blocked, claimed, next_expiry_ms, sold_out_at_ms
            FROM sales WHERE id = ?")
        .bind(id);
        let sale = transaction.fetch_optional(query.for_update()).await?;
        let sale = sale.ok_or(Error::NotFound("sale"))?;

        let query = sql("SELECT variant_id, stock, available, held FROM stocks WHERE sale_id = ?");
        let read = |row: &Row| {
            let stock = Stock {
                stock: row.get("stock")?,
                available: row.get("available")?,
                held: row.get("held")?,
            };
            Ok((row.get("variant_id")?, stock))
        };
        let stocks: Stocks =
            transaction.fetch_as(query.bind(id), read).await?.into_iter().collect();

        let now_ms = clock::now_ms();
        let record = LogRecord {
            sale_id: id,
            number: sale.get::<i64>("log_head")? + 1,
            at_ms: now_ms,
            traceparent: trace::current(),
            ..LogRecord::default()
        };
        Ok(Self {
            transaction,
            id,
            now_ms,
            pay_within_secs: sale.get("pay_within_secs")?,
            ends_at_ms: sale.get("ends_at_ms")?,
            rules: read_rules(&sale)?.unwrap_or_default(),
            open_entries: sale.get("open_entries")?,
            blocked: sale.get("blocked")?,
            claimed: sale.get("claimed")?,
            paused: sale.get::<Option<i64>>("paused_at_ms")?.is_some(),
            next_expiry_ms: sale.get("next_expiry_ms")?,
            sold_out_at_ms: sale.get("sold_out_at_ms")?,
            last_purchase_ms: None,
            stocks_as_read: stocks.clone(),
            stocks,
            record,
        })
    }

    pub fn set_stock(&mut self, variant_id: i64, stock: i64) -> Result<()> {
        let added = stock - self.stocks.get(variant_id).stock;
        require(
            !self.rules.waiting_list || added.min(self.open_entries) <= MAX_RESTOCK_FOR_WAITING,
            || {
                format!(
                    "stock: while so many wait, add at most {MAX_RESTOCK_FOR_WAITING} units at a time"
                )
            },
        )?;
        self.sold_out_at_ms.take_if(|_| added > 0);
        self.stocks.set(variant_id, stock)?;
        self.record.stocks.push(StockEntry { variant_id, stock });
        Ok(())
    }

    pub fn log(&mut self, order: &Order, event: Event) {
        if order.status() == OrderStatus::Unpaid {
            self.next_expiry_ms = self.next_expiry_ms.into_iter().chain(order.pay_by_ms).min();
        }
        if event == Event::Created {
            self.last_purchase_ms = self.last_purchase_ms.max(Some(order.created_at_ms));
        }
        self.record.orders.push(OrderEntry {
            order_id: order.id,
            holder: order.holder.clone(),
            variant_id: order.variant_id,
            quantity: order.quantity,
            status: order.status,
            event: event.into(),
            version: order.version,
            refund_due: order.refund_due,
        });
    }

    /// The orders that have been paid here, or made with nothing to pay.
    pub fn newly_paid(&self) -> impl Iterator<Item = &OrderEntry> {
        self.record.orders.iter().filter(|entry| {
            entry.status() == OrderStatus::Paid
                && matches!(entry.event(), Event::Created | Event::Paid)
        })
    }

    /// Gives the transaction, still to commit, and the record that was appended if anything was logged.
    pub async fn write(mut self) -> Result<(Connection, Option<LogRecord>)> {
        for (variant_id, stock) in &self.stocks.by_variant {
            if self.stocks_as_read.by_variant.get(variant_id) != Some(stock) {
                let update = sql("UPDATE stocks SET stock = ?, available = ?, held = ?
                    WHERE sale_id = ? AND variant_id = ?");
                let update = update.bind(stock.stock).bind(stock.available).bind(stock.held);
                self.transaction.execute(update.bind(self.id).bind(*variant_id)).await?;
            }
        }

        if self.stocks_as_read.any_available() && !self.stocks.any_available() {
            self.sold_out_at_ms.get_or_insert(self.last_purchase_ms.unwrap_or(self.now_ms));
        }
        let entries = (self.record.stocks.len() + self.record.orders.len()) as i64;
        if entries > 0 {
            let record = &self.record;
            let row = [
                self.id.into(),
                record.number.into(),
                record.at_ms.into(),
                entries.into(),
                record.encode_to_vec().into(),
            ];
            let head = "INSERT INTO sale_log (sale_id, number, at_ms, entries, record)";
            self.transaction.insert(head, vec![row]).await?;
        }
        let update = sql("UPDATE sales SET version = version + 1, log_head = log_head + ?,
                next_expiry_ms = ?, sold_out_at_ms = ?, open_entries = ?, blocked = ?, claimed = ?,
                active_until_ms = CASE WHEN ends_at_ms > ? THEN ends_at_ms ELSE ? END
            WHERE id = ?");
        let update = update
            .bind(entries > 0)
            .bind(self.next_expiry_ms)
            .bind(self.sold_out_at_ms)
            .bind(self.open_entries)
            .bind(self.blocked)
            .bind(self.claimed)
            .bind(self.now_ms)
            .bind(self.now_ms)
            .bind(self.id);
        self.transaction.execute(update).await?;
        Ok((self.transaction, (entries > 0).then_some(self.record)))
    }
}
