//! Creating one sale, or many at once.

use std::sync::Arc;

use bytes::Bytes;
use chrono::Utc;
use seckill_api::{Id, Import};
use seckill_domain::{NewSale, Refusal, Sale, SaleSnapshot};
use seckill_platform::clock;
use seckill_text::sale_sheet::{self, Options, SaleSheet};
use serde_json::Value;

use super::sales;
use crate::{
    app::{
        error::{Error, Result},
        providers::amounts,
        state::App,
    },
    backends::Unavailable,
    sale::SaleRuntime,
};

const WEEK_MS: i64 = 7 * 24 * 3_600_000;

pub async fn create(app: &App, operator: String, sale: NewSale) -> Result<Arc<SaleRuntime>> {
    amounts::check_sale(app, &sale.terms, &sale.variants)?;
    let sale = app.order_client.create_sale(operator, sale).await?;
    Ok(sales::take_in(app, sale).await)
}

/// All or nothing.
pub async fn import(app: &App, operator: String, import: Import) -> Result<Vec<SaleSnapshot>> {
    let Import { sales, dry_run } = import;
    let sales = sales.into_iter().enumerate().map(|(index, sale)| {
        NewSale::try_from(sale)
            .and_then(|sale| amounts::check_sale(app, &sale.terms, &sale.variants).map(|()| sale))
            .map_err(|refusal| refusal.within(&format!("sales[{index}].")).into())
    });
    let sales = sales.collect::<Result<_>>()?;
    let created = app.order_client.create_sales(operator, sales, dry_run).await?;
    let snapshot = |sale| {
        if dry_run {
            SaleSnapshot::from(sale)
        } else {
            SaleSnapshot::clone(&app.sales.learn(sale).snapshot())
        }
    };
    Ok(created.into_iter().map(snapshot).collect())
}

pub async fn duplicate(
    app: &App,
    operator: String,
    sale: &Sale,
    starts_at_ms: Option<i64>,
) -> Result<Arc<SaleRuntime>> {
    let starts_at_ms =
        starts_at_ms.unwrap_or(sale.terms.starts_at_ms.max(clock::now_ms()) + WEEK_MS);
    create(app, operator, NewSale::copy_of(sale, starts_at_ms)).await
}

/// From a spreadsheet. `options` are those of `seckill sale import`, as names and values.
pub async fn import_file(
    app: &App,
    operator: String,
    file: Bytes,
    options: Vec<(&str, &str)>,
    campaign_id: Option<Id>,
    dry_run: bool,
) -> Result<Vec<SaleSnapshot>> {
    let invalid = |text: String| Refusal::invalid(sale_sheet::without_flags(&text));
    let options =
        Options::named(options.into_iter()).map_err(|error| invalid(error.to_string()))?;
    let read = tokio::task::spawn_blocking(move || SaleSheet::read(&file, &options, Utc::now()));
    let read = read.await.map_err(|error| Unavailable::new("the file could not be read", error))?;
    let mut sheet = read.map_err(|error| invalid(format!("{error:#}")))?;
    campaign_id.iter().for_each(|id| sheet.join_campaign(&id.to_string()));
    let send = |sales: Vec<Value>, dry_run| {
        let (operator, sales) = (operator.clone(), serde_json::from_value(sales.into()));
        async move {
            let sales = sales.map_err(|error| Refusal::invalid(error.to_string()))?;
            import(app, operator, Import { sales, dry_run }).await
        }
    };
    let text_of = |error: &Error| match error {
        Error::Refused(refusal) => refusal.to_string(),
        _ => String::new(),
    };
    Ok(sheet
        .submit(dry_run, send, text_of)
        .await?
        .map_err(|mistakes| invalid(mistakes.to_string()))?)
}
