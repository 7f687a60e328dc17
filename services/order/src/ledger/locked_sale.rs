//! A sale while its row is locked, and the log record that grows with each change to it.

use seckill_domain::{
    Event, Order, OrderId, OrderStatus, Raffle, Refusal, Reservation, Sale, SaleId, VariantId,
    require::require, stocks::Stocks,
};
use seckill_platform::{clock, database::Connection, trace};
use seckill_proto::{self as proto, LogRecord, MailEntry, OrderEntry, StockEntry};

use crate::{
    error::Result,
    store::sale::{
        header::{self, SaleHeader},
        log, raffles, sales, stocks, variants,
    },
};

/// Each unit that is added may become an order in the same transaction.
pub(super) const MAX_RESTOCK_FOR_WAITING: i64 = 10_000;

pub struct LockedSale {
    pub transaction: Connection,
    pub id: SaleId,
    /// Read after the lock was granted.
    pub now_ms: i64,
    pub header: SaleHeader,
    pub stocks: Stocks,
    /// Of the orders made here: when the gate accepted the last one.
    last_purchase_ms: Option<i64>,
    stocks_as_read: Stocks,
    /// Built as the message that is stored and announced, so that a commit converts nothing twice.
    record: LogRecord,
}

impl LockedSale {
    pub async fn lock(mut transaction: Connection, id: SaleId) -> Result<Self> {
        let header = header::lock(&mut transaction, id).await?.ok_or(Refusal::not_found("sale"))?;
        let stocks = stocks::load(&mut transaction, id).await?;
        let now_ms = clock::now_ms();
        let record = LogRecord {
            sale_id: id.0,
            number: header.log_head + 1,
            at_ms: now_ms,
            traceparent: trace::current(),
            ..LogRecord::default()
        };
        let stocks_as_read = stocks.clone();
        Ok(Self {
            transaction,
            id,
            now_ms,
            header,
            stocks,
            last_purchase_ms: None,
            stocks_as_read,
            record,
        })
    }

    /// The whole sale, without the changes that are still to be written.
    pub async fn as_stored(&mut self) -> Result<Sale> {
        Ok(sales::find(&mut self.transaction, self.id).await?.ok_or(Refusal::not_found("sale"))?)
    }

    pub fn is_called_off(&self) -> bool {
        self.header.rules.call_off.is_some()
    }

    /// With its seed. `None` for another kind of sale.
    pub async fn raffle(&mut self) -> Result<Option<Raffle>> {
        if !self.header.rules.is_raffle() {
            return Ok(None);
        }
        let raffle = raffles::find(&mut self.transaction, self.id).await?;
        Ok(Some(raffle.ok_or(Refusal::not_found("raffle"))?))
    }

    /// Whether the sale is a raffle whose entries are fixed.
    pub async fn is_closed_raffle(&mut self) -> Result<bool> {
        let awaits_beacon =
            self.header.rules.draws_from_beacon && self.now_ms >= self.header.ends_at_ms;
        Ok(awaits_beacon
            || self.raffle().await?.is_some_and(|raffle| raffle.closed_at_ms.is_some()))
    }

    pub fn set_stock(&mut self, variant_id: VariantId, stock: i64) -> Result<(), Refusal> {
        let added = stock - self.stocks.get(variant_id).stock;
        let new_orders = added.min(self.header.open_entries);
        require(!self.header.rules.waiting_list || new_orders <= MAX_RESTOCK_FOR_WAITING, || {
            format!(
                "stock: while so many wait, add at most {MAX_RESTOCK_FOR_WAITING} units at a time"
            )
        })?;
        self.header.sold_out_at_ms.take_if(|_| added > 0);
        self.stocks.set(variant_id, stock)?;
        self.record.stocks.push(StockEntry { variant_id: variant_id.0, stock });
        Ok(())
    }

    /// Keeps freed units off the gate until [`Self::release_withheld`].
    pub(super) fn withhold(&mut self, variant_id: VariantId, units: i64) -> Result<(), Refusal> {
        let stock = self.stocks.withhold(variant_id, units)?;
        self.record.stocks.push(StockEntry { variant_id: variant_id.0, stock });
        Ok(())
    }

    /// Frees them again, so that this transaction offers them to the waiting list.
    pub fn release_withheld(&mut self) -> Result<(), Refusal> {
        for (variant_id, stock) in self.stocks.release()? {
            self.record.stocks.push(StockEntry { variant_id: variant_id.0, stock });
        }
        Ok(())
    }

    pub(super) fn note_deadline(&mut self, order: &Order) {
        let next_expiry_ms = &mut self.header.next_expiry_ms;
        *next_expiry_ms = next_expiry_ms.iter().copied().chain(order.pay_by_ms).min();
    }

    /// Without an event, the entry only repeats the order's status, for the gate.
    pub fn log(&mut self, order: &Order, event: Option<Event>) {
        if order.status == OrderStatus::Unpaid {
            self.note_deadline(order);
        }
        if event == Some(Event::Created) {
            self.last_purchase_ms = self.last_purchase_ms.max(Some(order.created_at_ms));
        }
        self.record.orders.push(OrderEntry {
            order_id: order.id.0,
            holder: order.buyer_key.into(),
            variant_id: order.variant_id.0,
            quantity: order.quantity,
            status: proto::OrderStatus::from(order.status).into(),
            event: event.map(proto::Event::from).unwrap_or_default().into(),
            version: order.version,
            refund_due: order.refund_due,
        });
    }

    /// Frees the units that the gate has reserved for an exchange, whether that was made or not.
    pub fn release_claim(&mut self, claim: Reservation) {
        self.log(
            &Order { status: OrderStatus::Rejected, ..claim.into_queued_order(self.id) },
            None,
        );
    }

    pub fn mail(&mut self, announcement_id: i64, recipient_ids: Vec<i64>) {
        if !recipient_ids.is_empty() {
            self.record.mails.push(MailEntry { announcement_id, recipient_ids });
        }
    }

    /// The orders that have been paid here, or made with nothing to pay, with their quantities.
    pub(super) fn newly_paid(&self) -> impl Iterator<Item = (OrderId, VariantId, i64)> {
        let paid = self.record.orders.iter().filter(|entry| {
            entry.status() == proto::OrderStatus::Paid
                && matches!(entry.event(), proto::Event::Created | proto::Event::Paid)
        });
        paid.map(|entry| (OrderId(entry.order_id), VariantId(entry.variant_id), entry.quantity))
    }

    /// Gives the transaction, still to commit, and the record that was appended if anything was logged.
    pub async fn write(mut self) -> Result<(Connection, Option<LogRecord>)> {
        let transaction = &mut self.transaction;
        stocks::save(transaction, self.id, &self.stocks_as_read, &self.stocks).await?;
        if self.stocks_as_read.any_available() && !self.stocks.any_available() {
            self.header.sold_out_at_ms.get_or_insert(self.last_purchase_ms.unwrap_or(self.now_ms));
        }
        for (id, before) in &self.stocks_as_read.by_variant {
            let now = self.stocks.get(*id);
            if before.available > 0 && now.available == 0 {
                variants::set_sold_out(
                    transaction,
                    self.id,
                    *id,
                    self.last_purchase_ms.or(Some(self.now_ms)),
                )
                .await?;
            } else if now.stock > before.stock && before.stock > 0 {
                variants::set_sold_out(transaction, self.id, *id, None).await?;
            }
        }
        let has_record = !self.record.stocks.is_empty()
            || !self.record.orders.is_empty()
            || !self.record.mails.is_empty();
        if has_record {
            log::append(transaction, &self.record).await?;
        }
        header::save(transaction, self.id, &self.header, has_record, self.now_ms).await?;
        Ok((self.transaction, has_record.then_some(self.record)))
    }
}
