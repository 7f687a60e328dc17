use axum::{Json, extract::State, http::StatusCode, response::Redirect};
use seckill_api::{
    CallOffRequest, Duplicate, Id, NewStock, NewVariant, Page, SalePatch, SalePeriod, SaleView,
};
use seckill_domain::{Sale, SaleChange};
use seckill_platform::{clock, links::PREVIEW};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::admin::new_sales,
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
    #[param(inline)]
    state: Option<SalePeriod>,
    campaign_id: Option<Id>,
    /// Parts of a product's name, an SKU or the reference.
    q: Option<String>,
}

/// Every real sale, latest start first, with the database's counts.
#[utoipa::path(
    get, path = "/api/v1/admin/sales", tag = "operators: catalog", security(("operator" = [])),
    params(Filter, Paging), responses((status = 200, body = Page<SaleView>)),
)]
pub async fn list_all_sales(
    State(app): AppState,
    _: Operator,
    Params(Filter { rehearsals, state, campaign_id, q }): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<SaleView>>> {
    let limit = paging.limit()?;
    let filter = sales::SaleFilter {
        rehearsals: rehearsals == Some(true),
        period: state,
        campaign_id: campaign_id.map(Into::into),
        words: q,
    };
    let sales = sales::list(&app, &filter, paging.after(), limit + 1).await?;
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

/// Delete a sale that has no orders and no entries, or a rehearsal with all that it has.
///
/// It ends at once. Deleting begins ten seconds later, and is done when the sale is not found.
#[utoipa::path(
    delete, path = "/api/v1/admin/sales/{sale}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 202, description = "It is being removed."), (status = 409, description = "`not_a_rehearsal`")),
)]
pub async fn remove_sale(
    State(app): AppState,
    Operator(operator): Operator,
    SaleInPath(sale_id): SaleInPath,
) -> Answer<StatusCode> {
    sales::remove_sale(&app, operator, sale_id).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Add a variant, also in mid-sale. The same request again changes nothing.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/variants", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = NewVariant,
    responses((status = 200, body = SaleView)),
)]
pub async fn add_variant(
    State(app): AppState,
    by: Operator,
    sale: AnySale,
    Body(new): Body<NewVariant>,
) -> Answer<Json<SaleView>> {
    change(&app, by, sale, SaleChange::AddVariant(Box::new(new.into()))).await
}

/// Call a sale off, for good.
///
/// It stops selling at once. Then its unpaid orders are cancelled, its paid ones refunded, its entries withdrawn, and
/// everybody is told. The sale's `messages` show how far that has come. It is safe to repeat.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/call-off", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = CallOffRequest,
    responses((status = 202, body = SaleView)),
)]
pub async fn call_off(
    State(app): AppState,
    by: Operator,
    sale: AnySale,
    Body(request): Body<CallOffRequest>,
) -> Answer<(StatusCode, Json<SaleView>)> {
    Ok((StatusCode::ACCEPTED, change(&app, by, sale, request.into()).await?))
}

/// Make a draft that is a copy of a sale.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/duplicate", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = Duplicate,
    responses((status = 201, body = SaleView)),
)]
pub async fn duplicate(
    State(app): AppState,
    Operator(by): Operator,
    AnySale(sale): AnySale,
    Body(to): Body<Duplicate>,
) -> Answer<(StatusCode, Json<SaleView>)> {
    let copy =
        new_sales::duplicate(&app, by, &sale.snapshot().sale, to.starts_at.map(|time| time.0))
            .await?;
    Ok((StatusCode::CREATED, live_view(&copy)))
}

/// Go to a sale's page as buyers will see it, even if it is a draft. The link can be passed on.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/preview", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 303, description = "To the page.")),
)]
pub async fn go_to_preview(State(app): AppState, _: Operator, AnySale(sale): AnySale) -> Redirect {
    let id = sale.id().0;
    Redirect::to(&format!("/sales/{id}/{PREVIEW}?key={}", app.order_keys.key_for(PREVIEW, id, 0)))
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
