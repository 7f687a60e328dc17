//! The sales that a run makes for itself.

use chrono::{DateTime, TimeDelta, Utc};
use seckill_api::{
    EligibilityView, NewItem, NewSale, NewVariant, RehearsalView, RoomView, VisibilityView,
};

use crate::plan::{Plan, Scenario};

const SALE_LASTS: TimeDelta = TimeDelta::hours(24);
/// The longest allowed, so that no wave of expiries disturbs a later run or a real sale.
const PAY_WITHIN: TimeDelta = TimeDelta::days(90);
const SIZES_IN_A_ROOM: usize = 8;
const PRICE: i64 = 100;

/// Off the public list. Buyer `n` goes to sale `n % sales`, and the stock is dealt out alike.
pub fn new_sales(
    plan: &Plan,
    starts_at: DateTime<Utc>,
    rehearsal: Option<RehearsalView>,
    one_per_mailbox: bool,
) -> Vec<NewSale> {
    let Plan { scenario, sales, stock, mail, .. } = *plan;
    let common = NewSale {
        item: Some(NewItem { name: "Load test".into(), ..NewItem::default() }),
        currency: "USD".into(),
        visibility: Some(VisibilityView::Unlisted),
        starts_at: starts_at.into(),
        ends_at: (starts_at + SALE_LASTS).into(),
        pay_within_secs: Some(PAY_WITHIN.num_seconds()),
        send_mail: Some(mail),
        eligibility: one_per_mailbox
            .then(|| EligibilityView { one_per_mailbox, ..Default::default() }),
        rehearsal,
        ..NewSale::default()
    };
    let sale = |units| match scenario {
        Scenario::Room => NewSale {
            variants: Some(sizes(stock)),
            waiting_room: Some(RoomView::default()),
            ..common.clone()
        },
        _ => NewSale { price: Some(PRICE), stock: Some(units), ..common.clone() },
    };
    deal(stock, sales).map(sale).collect()
}

fn sizes(stock: usize) -> Vec<NewVariant> {
    let size = |(index, stock)| NewVariant {
        name: format!("Size {index}"),
        price: PRICE,
        stock,
        ..NewVariant::default()
    };
    deal(stock, SIZES_IN_A_ROOM.min(stock)).enumerate().map(size).collect()
}

/// As cards are dealt: the first parts get the odd units.
fn deal(units: usize, parts: usize) -> impl Iterator<Item = i64> {
    (0..parts).map(move |index| (units - index).div_ceil(parts) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_the_stock_is_dealt_out_and_no_size_is_empty() {
        assert_eq!(deal(11, 3).collect::<Vec<_>>(), [4, 4, 3]);
        let stocks = |stock| sizes(stock).iter().map(|size| size.stock).collect::<Vec<_>>();
        assert_eq!(stocks(3), [1, 1, 1]);
        assert_eq!(stocks(10), [2, 2, 1, 1, 1, 1, 1, 1]);
    }
}
