//! Revenue, tax, shipping and refunds, by sale and day.

use std::{collections::BTreeMap, ops::RangeInclusive, pin::pin};

use chrono::NaiveDate;
use futures_util::TryStreamExt;
use seckill_api::ReportRow;
use seckill_domain::{CampaignId, Order, Sale, SaleId, limits::MAX_PAGE, refunds};
use seckill_text::time::local_day;

use crate::app::{error::Result, find_sale, state::App};

/// Latest sale first, and each sale's days in order. It reads the orders, as an export does.
pub async fn rows(
    app: &App,
    sale_id: Option<SaleId>,
    campaign_id: Option<CampaignId>,
    days: RangeInclusive<NaiveDate>,
) -> Result<Vec<ReportRow>> {
    if let Some(id) = sale_id {
        let sale = find_sale::any(app, id).await?.snapshot().sale.clone();
        return rows_of(app, &sale, &days).await;
    }
    let (mut rows, mut after) = (Vec::new(), None);
    if let Some(id) = campaign_id {
        for sale in super::campaigns::sales_of(app, id).await?.iter().rev() {
            rows.extend(rows_of(app, sale, &days).await?);
        }
        return Ok(rows);
    }
    loop {
        let sales = app.order_client.list_sales(false, None, after, MAX_PAGE).await?;
        // A sale stays current for a while after its last change, so nothing has happened since.
        for sale in sales.iter().filter(|it| local_day(it.current_until_ms, "UTC") >= *days.start())
        {
            rows.extend(rows_of(app, sale, &days).await?);
        }
        let Some(last) = sales.get(MAX_PAGE - 1) else { return Ok(rows) };
        after = Some(last.id);
    }
}

async fn rows_of(
    app: &App,
    sale: &Sale,
    days: &RangeInclusive<NaiveDate>,
) -> Result<Vec<ReportRow>> {
    let (mut by_day, mut pages) =
        (BTreeMap::new(), pin!(app.order_client.order_pages(sale.id, true)));
    while let Some(orders) = pages.try_next().await? {
        orders.iter().for_each(|order| add(&mut by_day, order, &sale.terms.time_zone));
    }
    let name = |(day, row): (NaiveDate, ReportRow)| ReportRow {
        sale_id: sale.id.into(),
        item: sale.item.name.clone(),
        day: day.to_string(),
        currency: sale.terms.currency.clone(),
        ..row
    };
    Ok(by_day.into_iter().filter(|(day, _)| days.contains(day)).map(name).collect())
}

fn add(by_day: &mut BTreeMap<NaiveDate, ReportRow>, order: &Order, zone: &str) {
    let Some(paid_at_ms) = order.paid_at_ms else { return };
    let raise = |figure: &mut i64, by: i64| *figure = figure.saturating_add(by);
    let row = by_day.entry(local_day(paid_at_ms, zone)).or_default();
    raise(&mut row.orders, 1);
    raise(&mut row.units, order.bought_quantity());
    raise(&mut row.revenue, order.total.amount);
    raise(&mut row.shipping, order.bill().shipping_amount);
    raise(&mut row.tax, order.bill().tax_amount);
    for (refund, tax) in refunds::with_tax(order) {
        let row = by_day.entry(local_day(refund.at_ms, zone)).or_default();
        raise(&mut row.refunds, refund.amount);
        raise(&mut row.refunded_tax, tax);
    }
}

#[cfg(test)]
mod tests {
    use seckill_domain::{Bill, Money, OrderStatus, Refund};

    use super::*;

    #[test]
    fn a_payment_and_its_refund_each_count_on_their_own_local_day() {
        const HOUR_MS: i64 = 3_600_000;
        let refund = Refund { amount: 595, at_ms: 16 * HOUR_MS, ..Refund::default() };
        let bill = Bill {
            tax_amount: 190,
            shipping_amount: 100,
            refunds: vec![refund],
            ..Bill::default()
        };
        let order = Order {
            status: OrderStatus::Paid,
            quantity: 2,
            total: Money::new(1_190, "CNY"),
            paid_at_ms: Some(15 * HOUR_MS),
            bill: Some(bill.into()),
            ..Order::default()
        };
        let mut by_day = BTreeMap::new();
        add(&mut by_day, &order, "Asia/Shanghai");
        add(&mut by_day, &Order { paid_at_ms: None, ..order }, "Asia/Shanghai");
        let figures = by_day.iter().map(|(day, it)| {
            (
                day.to_string(),
                [it.units, it.revenue, it.shipping, it.tax, it.refunds, it.refunded_tax],
            )
        });
        assert!(figures.eq([
            ("1970-01-01".into(), [2, 1_190, 100, 190, 0, 0]),
            ("1970-01-02".into(), [0, 0, 0, 0, 595, 95])
        ]));
    }
}
