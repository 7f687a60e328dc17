//! The seller's figures, and their comparison with the providers'.

use axum::{Json, extract::State, response::Response};
use chrono::NaiveDate;
use futures_util::stream;
use seckill_api::{Id, Reconciliation, Report, ReportRow, SaleReport};
use seckill_text::money;
use serde::Deserialize;
use utoipa::IntoParams;

use super::sheet::{download, encode, text};
use crate::{
    app::{
        App,
        admin::{report, sale_report},
        providers::reconcile,
    },
    http::{
        extract::{AnySale, AppState, Operator, Params},
        problem::{Answer, Problem},
    },
};

const HEADER: &str =
    "sale_id,item,day,currency,orders,units,revenue,shipping,tax,refunds,refunded_tax";

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Scope {
    sale_id: Option<Id>,
    campaign_id: Option<Id>,
    /// The first day, in each sale's own time zone.
    from: Option<NaiveDate>,
    /// The last day.
    to: Option<NaiveDate>,
}

async fn rows(
    app: &App,
    Scope { sale_id, campaign_id, from, to }: Scope,
) -> Answer<Vec<ReportRow>> {
    let days = from.unwrap_or(NaiveDate::MIN)..=to.unwrap_or(NaiveDate::MAX);
    if days.is_empty() {
        return Err(Problem::invalid("to: must not be before from"));
    }
    Ok(report::rows(app, sale_id.map(Into::into), campaign_id.map(Into::into), days).await?)
}

/// Revenue, shipping, tax and refunds, by sale and day.
#[utoipa::path(
    get, path = "/api/v1/admin/report", tag = "operators: records", security(("operator" = [])),
    params(Scope), responses((status = 200, body = Report)),
)]
pub async fn get_report(
    State(app): AppState,
    _: Operator,
    Params(scope): Params<Scope>,
) -> Answer<Json<Report>> {
    Ok(Json(Report { items: rows(&app, scope).await? }))
}

/// One sale over time and by variant, and how many queued, bought and paid.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/report", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = SaleReport)),
)]
pub async fn get_sale_report(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
) -> Answer<Json<SaleReport>> {
    Ok(Json(sale_report::of(&app, &sale).await?))
}

/// The report, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/v1/admin/report.csv", tag = "operators: records", security(("operator" = [])),
    params(Scope), responses((status = 200, content_type = "text/csv", body = String)),
)]
pub async fn export_report(
    State(app): AppState,
    _: Operator,
    Params(scope): Params<Scope>,
) -> Answer<Response> {
    let cells = |row: ReportRow| {
        let amounts = [row.revenue, row.shipping, row.tax, row.refunds, row.refunded_tax];
        let amounts = amounts.map(|amount| money::to_decimal(amount, &row.currency));
        let names = [text(&row.sale_id.to_string()), text(&row.item), row.day, row.currency];
        names
            .into_iter()
            .chain([row.orders, row.units].map(|count| count.to_string()))
            .chain(amounts)
            .collect()
    };
    Ok(download(
        "report",
        HEADER,
        stream::iter([encode(rows(&app, scope).await?.into_iter().map(cells))]),
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Step {
    /// The `next` of the step before.
    after: Option<String>,
}

/// Compare a sale's payments and refunds with the providers', a step at a time.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/reconciliation", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path), Step),
    responses((status = 200, body = Reconciliation), (status = 409, description = "`not_configured`")),
)]
pub async fn compare(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    Params(Step { after }): Params<Step>,
) -> Answer<Json<Reconciliation>> {
    Ok(Json(reconcile::step(&app, &sale, after.as_deref(), false).await?))
}

/// Compare likewise, and record what only the provider has.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/reconciliation", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path), Step),
    responses((status = 200, body = Reconciliation), (status = 409, description = "`not_configured`")),
)]
pub async fn repair_payments(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    Params(Step { after }): Params<Step>,
) -> Answer<Json<Reconciliation>> {
    Ok(Json(reconcile::step(&app, &sale, after.as_deref(), true).await?))
}
