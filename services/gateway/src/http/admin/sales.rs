use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use seckill_proto::{CreateSaleRequest, ListSalesRequest, Sale, Terms, Variant, Visibility};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    desk::Offer,
    http::{
        App, AppState,
        extract::{AnySale, Body, Operator, Paging, Params},
        problem::{Answer, Problem},
        views::{Id, Page, SaleView, Time, VisibilityView},
    },
};

const DEFAULT_PAY_WITHIN_SECS: i64 = 900;

/// Give either `price` and `stock`, or `variants`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSale {
    item_id: Id,
    /// ISO 4217.
    #[schema(example = "USD")]
    currency: String,
    starts_at: Time,
    ends_at: Time,
    price: Option<i64>,
    stock: Option<i64>,
    list_price: Option<i64>,
    sku: Option<String>,
    variants: Option<Vec<NewVariant>>,
    #[schema(default = 1)]
    max_quantity: Option<i64>,
    #[schema(default = 900)]
    pay_within_secs: Option<i64>,
    visibility: Option<VisibilityView>,
    /// An IANA name, for the times in mails.
    #[schema(default = "UTC")]
    time_zone: Option<String>,
    #[schema(default = true)]
    send_mail: Option<bool>,
    /// Unique. The same request sent again gives the same sale.
    reference: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewVariant {
    name: String,
    price: i64,
    stock: i64,
    list_price: Option<i64>,
    sku: Option<String>,
}

impl NewSale {
    fn into_request(self) -> Answer<CreateSaleRequest> {
        let variants = match (self.variants, self.price, self.stock, self.list_price, self.sku) {
            (Some(variants), None, None, None, None) => variants,
            (None, Some(price), Some(stock), list_price, sku) => {
                vec![NewVariant { name: String::new(), price, stock, list_price, sku }]
            }
            (Some(_), ..) => {
                let detail =
                    "variants: price, stock, list_price and sku belong inside each variant";
                return Err(Problem::invalid(detail));
            }
            (None, ..) => return Err(Problem::invalid("give both price and stock, or variants")),
        };
        let variants =
            variants.into_iter().map(|NewVariant { name, price, stock, list_price, sku }| {
                Variant { name, price, stock, list_price, sku, ..Variant::default() }
            });
        let terms = Terms {
            currency: self.currency,
            starts_at_ms: self.starts_at.0,
            ends_at_ms: self.ends_at.0,
            max_quantity: self.max_quantity.unwrap_or(1),
            pay_within_secs: self.pay_within_secs.unwrap_or(DEFAULT_PAY_WITHIN_SECS),
            visibility: self.visibility.map_or(Visibility::Public, Into::into).into(),
            time_zone: self.time_zone.unwrap_or_else(|| "UTC".into()),
            send_mail: self.send_mail.unwrap_or(true),
            reference: self.reference,
        };
        Ok(CreateSaleRequest {
            item_id: self.item_id.0,
            terms: Some(terms),
            variants: variants.collect(),
        })
    }
}

/// Takes in a sale that has just been written, so that this gateway shows it from this answer on.
async fn shown(app: &App, sale: Sale) -> Json<SaleView> {
    let desk = app.catalog.learn(sale);
    // The change is committed; if the gate is away, its follower catches up later.
    let _ = desk.catch_up().await;
    Json(SaleView::for_operators(&desk.offer()))
}

/// Create a sale. It is on sale at every gateway within a second.
#[utoipa::path(
    post, path = "/api/v1/admin/sales", tag = "operators", security(("operator" = [])),
    request_body = NewSale,
    responses((status = 201, body = SaleView), (status = 409, description = "`reference_taken`")),
)]
pub async fn create_sale(
    State(app): AppState,
    _: Operator,
    Body(sale): Body<NewSale>,
) -> Answer<(StatusCode, Json<SaleView>)> {
    let sale = app.upstream.catalog().create_sale(sale.into_request()?).await?.into_inner();
    Ok((StatusCode::CREATED, shown(&app, sale).await))
}

/// Every sale, latest start first, with the database's counts.
#[utoipa::path(
    get, path = "/api/v1/admin/sales", tag = "operators", security(("operator" = [])),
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
    let view = |sale| SaleView::for_operators(&Offer::new(Arc::new(sale), None));
    Ok(Json(Page::of(sales, limit, |sale| sale.id, view)))
}

/// One sale, even a draft.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}", tag = "operators", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = SaleView)),
)]
pub async fn get_any_sale(_: Operator, AnySale(desk): AnySale) -> Json<SaleView> {
    Json(SaleView::for_operators(&desk.offer()))
}
