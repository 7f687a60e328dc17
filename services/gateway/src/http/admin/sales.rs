use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Id, NewStock, Page, SalePatch, SaleView};
use seckill_domain::{Sale, SaleChange};
use seckill_platform::clock;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::{App, admin::sales},
    http::{
        extract::{AnySale, AppState, Body, Operator, Paging, Params, SaleInPath},
        problem::Answer,
    },
    sale::SaleRuntime,
};

pub fn live_view(sale: &SaleRuntime) -> Json<SaleView> {
    Json(SaleView::for_operators(&sale.snapshot(), sale.backlog(), clock::now_ms()))
}

async fn change(
    app: &App,
    Operator(operator): Operator,
    AnySale(sale): AnySale,
    change: SaleChange,
) -> Answer<Json<SaleView>> {
    let changed = sales::change(app, operator, &sale, change).await?;
    Ok(live_view(&changed))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// List the rehearsals instead.
    rehearsals: Option<bool>,
}

/// Every real sale, latest start first, with the database's counts.
#[utoipa::path(
    get, path = "/api/v1/admin/sales", tag = "operators: catalog", security(("operator" = [])),
    params(Filter, Paging), responses((status = 200, body = Page<SaleView>)),
)]
pub async fn list_all_sales(
    State(app): AppState,
    _: Operator,
    Params(Filter { rehearsals }): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<SaleView>>> {
    let limit = paging.limit()?;
    let sales = sales::list(&app, rehearsals == Some(true), paging.after(), limit + 1).await?;
    let view = |(sale, backlog): (Sale, i64)| {
        SaleView::for_operators(&sale.into(), backlog, clock::now_ms())
    };
    Ok(Json(Page::of(sales, limit, |(sale, _)| sale.id, view)))
}

/// One sale, even a draft.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
)]
pub async fn get_any_sale(_: Operator, AnySale(sale): AnySale) -> Json<SaleView> {
    live_view(&sale)
}

/// Edit a sale. Orders keep the price that they were bought at.
#[utoipa::path(
    patch, path = "/api/v1/admin/sales/{sale}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = SalePatch, responses((status = 200, body = SaleView)),
)]
pub async fn edit_sale(
    State(app): AppState,
    by: Operator,
    sale: AnySale,
    Body(patch): Body<SalePatch>,
) -> Answer<Json<SaleView>> {
    change(&app, by, sale, SaleChange::Edit(Box::new(patch.into()))).await
}

/// Raise or lower the stock, also in mid-sale.
///
/// Purchases that are queued for units that are taken away end as `rejected`.
#[utoipa::path(
    put, path = "/api/v1/admin/sales/{sale}/stock", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = NewStock,
    responses((status = 200, body = SaleView), (status = 409, description = "`below_sold`")),
)]
pub async fn set_stock(
    State(app): AppState,
    by: Operator,
    sale: AnySale,
    Body(new): Body<NewStock>,
) -> Answer<Json<SaleView>> {
    change(&app, by, sale, new.into()).await
}

/// Remove a rehearsal, with its orders and messages.
///
/// It ends at once. Deleting begins ten seconds later, and is done when the sale is not found.
#[utoipa::path(
    delete, path = "/api/v1/admin/sales/{sale}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 202, description = "It is being removed."), (status = 409, description = "`not_a_rehearsal`")),
)]
pub async fn remove_rehearsal(
    State(app): AppState,
    Operator(operator): Operator,
    SaleInPath(sale_id): SaleInPath,
) -> Answer<StatusCode> {
    sales::remove_rehearsal(&app, operator, sale_id).await?;
    Ok(StatusCode::ACCEPTED)
}

macro_rules! switch {
    ($(#[doc = $doc:literal] $name:ident, $path:literal, $change:expr;)+) => {$(
        #[doc = $doc]
        #[utoipa::path(
            post, path = $path, tag = "operators: catalog", security(("operator" = [])),
            params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
        )]
        pub async fn $name(State(app): AppState, by: Operator, sale: AnySale) -> Answer<Json<SaleView>> {
            change(&app, by, sale, $change).await
        }
    )+};
}

switch! {
    #[doc = "Pause a sale: nothing is sold and nothing expires, but orders can be paid."]
    pause, "/api/v1/admin/sales/{sale}/pause", SaleChange::SetPaused(true);
    #[doc = "Resume a sale, also one that was halted. Holds whose deadline has passed meanwhile expire now."]
    resume, "/api/v1/admin/sales/{sale}/resume", SaleChange::SetPaused(false);
    #[doc = "End a sale now, and its waiting list; a raffle is drawn. Its orders can still be paid."]
    end, "/api/v1/admin/sales/{sale}/end", SaleChange::EndNow;
}
