//! The figures that the console opens on. They are counted sale by sale, from the orders.

use seckill_domain::{Sale, limits::MAX_PAGE, require::require_in};
use seckill_platform::{clock, database::Database};
use seckill_proto::{SaleOverview, Takings};

use crate::{
    error::Result,
    store::{
        across,
        sale::takings::{self, Group},
    },
};

const LOOKS_BACK_MS: i64 = 90 * 24 * 3_600_000;
const MAX_PERIODS: i64 = 3;

pub async fn count(database: &Database, since_ms: &[i64]) -> Result<Vec<SaleOverview>> {
    require_in("since_ms", since_ms.len() as i64, 1..=MAX_PERIODS)?;
    let mut starts = since_ms.to_vec();
    starts.sort_by(|a, b| b.cmp(a));
    let (mut connection, mut overviews) = (database.read().await?.for_scans(), Vec::new());
    let ids = across::sales::real(&mut connection, clock::now_ms() - LOOKS_BACK_MS).await?;
    for ids in ids.chunks(MAX_PAGE) {
        for sale in across::sales::by_ids(&mut connection, ids).await? {
            let groups = takings::by_period(&mut connection, sale.id, &starts).await?;
            overviews.extend((!groups.is_empty()).then(|| sum_up(sale, &groups, since_ms)));
        }
    }
    Ok(overviews)
}

fn sum_up(sale: Sale, groups: &[Group], since_ms: &[i64]) -> SaleOverview {
    let since = |start: &i64| {
        let within = groups.iter().filter(|group| group.since_ms >= Some(*start));
        within.fold(Takings::default(), |sum, Group { takings, .. }| Takings {
            orders: sum.orders + takings.orders,
            units: sum.units + takings.units,
            revenue: sum.revenue.saturating_add(takings.revenue),
        })
    };
    let has_parcels = sale.terms.rules.checkout.as_ref().is_some_and(|checkout| checkout.address);
    SaleOverview {
        sale_id: sale.id.0,
        name: sale.item.name,
        currency: sale.terms.currency,
        takings: since_ms.iter().map(since).collect(),
        to_send: groups.iter().filter(|_| has_parcels).map(|group| group.unfulfilled).sum(),
        refunds_due: groups.iter().map(|group| group.refunds_due).sum(),
    }
}
