use std::sync::Arc;

use axum::{Json, extract::State};
use seckill_proto::{
    ChangeSaleRequest, EndNow, ListSalesRequest, RulesEdit, Sale, SaleEdit, SetStock, VariantEdit,
    Visibility, change_sale_request::Kind,
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::nullable;
use crate::{
    desk::Offer,
    http::{
        App, AppState,
        extract::{AnySale, Body, Operator, Paging, Params},
        problem::Answer,
        views::{
            ChallengeRule, EligibilityView, Id, Page, RoomView, SaleView, Time, VisibilityView,
        },
    },
};

/// `price`, `list_price` and `sku` are for a sale with one variant. The stock has its own route.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SalePatch {
    starts_at: Option<Time>,
    ends_at: Option<Time>,
    max_quantity: Option<i64>,
    /// For orders from now on.
    pay_within_secs: Option<i64>,
    visibility: Option<VisibilityView>,
    time_zone: Option<String>,
    send_mail: Option<bool>,
    price: Option<i64>,
    #[serde(default, deserialize_with = "nullable")]
    list_price: Option<Option<i64>>,
    #[serde(default, deserialize_with = "nullable")]
    sku: Option<Option<String>>,
    #[serde(default)]
    variants: Vec<VariantPatch>,
    /// This and the next two are replaced whole, and null switches them off.
    #[serde(default, deserialize_with = "nullable")]
    challenge: Option<Option<ChallengeRule>>,
    #[serde(default, deserialize_with = "nullable")]
    waiting_room: Option<Option<RoomView>>,
    #[serde(default, deserialize_with = "nullable")]
    eligibility: Option<Option<EligibilityView>>,
    waiting_list: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct VariantPatch {
    id: Option<Id>,
    name: Option<String>,
    price: Option<i64>,
    #[serde(default, deserialize_with = "nullable")]
    list_price: Option<Option<i64>>,
    #[serde(default, deserialize_with = "nullable")]
    sku: Option<Option<String>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStock {
    /// The new total, held and sold units included.
    stock: i64,
    /// May be left out if the sale has one variant.
    variant_id: Option<Id>,
}

impl From<SalePatch> for SaleEdit {
    fn from(patch: SalePatch) -> Self {
        let lone = VariantPatch {
            id: None,
            name: None,
            price: patch.price,
            list_price: patch.list_price,
            sku: patch.sku,
        };
        let variants = patch.variants.into_iter().chain([lone]).map(|variant| VariantEdit {
            id: variant.id.map(|id| id.0),
            name: variant.name,
            sku: variant.sku.map(Option::unwrap_or_default),
            price: variant.price,
            list_price: variant.list_price.flatten(),
            clear_list_price: variant.list_price == Some(None),
        });
        Self {
            starts_at_ms: patch.starts_at.map(|time| time.0),
            ends_at_ms: patch.ends_at.map(|time| time.0),
            max_quantity: patch.max_quantity,
            pay_within_secs: patch.pay_within_secs,
            visibility: patch.visibility.map(|each| Visibility::from(each).into()),
            time_zone: patch.time_zone,
            send_mail: patch.send_mail,
            rules: Some(RulesEdit {
                challenge_work: patch.challenge.map(|rule| rule.map_or(0, |rule| rule.work)),
                waiting_room: patch
                    .waiting_room
                    .map(|room| room.map(Into::into).unwrap_or_default()),
                waiting_list: patch.waiting_list,
                eligibility: patch.eligibility.map(|rules| rules.unwrap_or_default().into()),
            }),
            variants: variants.filter(|edit| *edit != VariantEdit::default()).collect(),
        }
    }
}

/// Takes in a sale that has just been written, so that this gateway shows it from this answer on.
pub async fn shown(app: &App, sale: Sale) -> Json<SaleView> {
    let desk = app.catalog.learn(sale);
    desk.show_changes().await;
    Json(SaleView::live(&desk))
}

async fn change(
    app: &App,
    Operator(operator): Operator,
    AnySale(desk): AnySale,
    kind: Kind,
) -> Answer<Json<SaleView>> {
    let request = ChangeSaleRequest { operator, sale_id: desk.sale_id(), kind: Some(kind) };
    Ok(shown(app, app.upstream.catalog().change_sale(request).await?.into_inner()).await)
}

/// Every sale, latest start first, with the database's counts.
#[utoipa::path(
    get, path = "/api/v1/admin/sales", tag = "operators: catalog", security(("operator" = [])),
    params(Paging), responses((status = 200, body = Page<SaleView>)),
)]
pub async fn list_all_sales(
    State(app): AppState,
    _: Operator,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<SaleView>>> {
    let limit = paging.limit()?;
    let request = ListSalesRequest { limit: limit as i64 + 1, after_id: paging.after() };
    let sales = app.upstream.catalog().list_sales(request).await?.into_inner().sales;
    let view = |sale: Sale| {
        let backlog = app.catalog.in_memory(sale.id).map_or(0, |desk| desk.backlog());
        SaleView::for_operators(&Offer::new(Arc::new(sale), None), backlog)
    };
    Ok(Json(Page::of(sales, limit, |sale| sale.id, view)))
}

/// One sale, even a draft.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
)]
pub async fn get_any_sale(_: Operator, AnySale(desk): AnySale) -> Json<SaleView> {
    Json(SaleView::live(&desk))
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
    change(&app, by, sale, Kind::Edit(patch.into())).await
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
    let stock = SetStock { variant_id: new.variant_id.map(|id| id.0), stock: new.stock };
    change(&app, by, sale, Kind::SetStock(stock)).await
}

macro_rules! switch {
    ($(#[doc = $doc:literal] $name:ident, $path:literal, $kind:expr;)+) => {$(
        #[doc = $doc]
        #[utoipa::path(
            post, path = $path, tag = "operators: catalog", security(("operator" = [])),
            params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
        )]
        pub async fn $name(State(app): AppState, by: Operator, sale: AnySale) -> Answer<Json<SaleView>> {
            change(&app, by, sale, $kind).await
        }
    )+};
}

switch! {
    #[doc = "Pause a sale: nothing is sold and nothing expires, but orders can be paid."]
    pause, "/api/v1/admin/sales/{sale}/pause", Kind::SetPaused(true);
    #[doc = "End a sale now, and its waiting list; a raffle is drawn. Its orders can still be paid."]
    end, "/api/v1/admin/sales/{sale}/end", Kind::EndNow(EndNow {});
}

/// Resume a sale, also one that was halted. Holds whose deadline has passed meanwhile expire now.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/resume", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
)]
pub async fn resume(State(app): AppState, by: Operator, sale: AnySale) -> Answer<Json<SaleView>> {
    sale.0.lift_halt().await?;
    change(&app, by, sale, Kind::SetPaused(false)).await
}
