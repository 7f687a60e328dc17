use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use seckill_proto::{
    CodeSource, CreateSalesRequest, Rules, SaleKind, Terms, Variant, Visibility, new_sale::Of,
};
use serde::{Deserialize, Serialize};
use tonic::Status;
use utoipa::ToSchema;

use super::{items::NewItem, sales::shown};
use crate::{
    desk::Offer,
    http::{
        AppState,
        extract::{Body, Operator, RawBody, parse_json},
        problem::{Answer, Problem},
        views::{
            ChallengeRule, CodesView, EligibilityView, Id, KindView, RoomView, SaleView, Time,
            VisibilityView,
        },
    },
};

const DEFAULT_PAY_WITHIN_SECS: i64 = 900;
const MAX_IMPORT_BYTES: usize = 4 << 20;

/// Give either `item_id` or `item`, and either `price` and `stock` or `variants`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSale {
    item_id: Option<Id>,
    /// Created with the sale.
    item: Option<NewItem>,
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
    kind: Option<KindView>,
    /// The sum in a red packet, whose `stock` is the number of shares. It needs no `price`.
    packet_total: Option<i64>,
    /// With `uploaded`, each code that is uploaded adds a unit, so there is no `stock`.
    codes: Option<CodesView>,
    challenge: Option<ChallengeRule>,
    waiting_room: Option<RoomView>,
    /// By default, only a raffle has one.
    waiting_list: Option<bool>,
    eligibility: Option<EligibilityView>,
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    #[schema(max_items = 1000)]
    sales: Vec<NewSale>,
    /// Check them and show them, and keep nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Imported {
    items: Vec<SaleView>,
}

impl TryFrom<NewSale> for seckill_proto::NewSale {
    type Error = &'static str;

    fn try_from(new: NewSale) -> Result<Self, &'static str> {
        let of = match (new.item_id, new.item) {
            (Some(Id(id)), None) => Of::ItemId(id),
            (None, Some(item)) => Of::Item(item.into()),
            _ => return Err("item_id: give either it or item"),
        };
        let kind = new.kind.unwrap_or_default();
        let is_lone = new.variants.is_none();
        let price = new.price.or((is_lone && kind == KindView::RedPacket).then_some(0));
        let stock = new.stock.or((is_lone && new.codes == Some(CodesView::Uploaded)).then_some(0));
        let rules = Rules {
            kind: SaleKind::from(kind).into(),
            packet_total: new.packet_total.unwrap_or(0),
            codes: new.codes.map_or(CodeSource::Unspecified, Into::into).into(),
            challenge_work: new.challenge.map_or(0, |challenge| challenge.work),
            waiting_room: new.waiting_room.map(Into::into),
            waiting_list: new.waiting_list.unwrap_or(kind == KindView::Raffle),
            eligibility: new.eligibility.map(Into::into),
        };
        let variants = match (new.variants, price, stock, new.list_price, new.sku) {
            (Some(variants), None, None, None, None) => variants,
            (None, Some(price), Some(stock), list_price, sku) => {
                vec![NewVariant { name: String::new(), price, stock, list_price, sku }]
            }
            (Some(_), ..) => {
                return Err(
                    "variants: price, stock, list_price and sku belong inside each variant",
                );
            }
            (None, None, ..) => return Err("price: give both price and stock, or variants"),
            (None, ..) => return Err("stock: give both price and stock, or variants"),
        };
        let variants =
            variants.into_iter().map(|NewVariant { name, price, stock, list_price, sku }| {
                Variant { name, price, stock, list_price, sku, ..Variant::default() }
            });
        let terms = Terms {
            currency: new.currency,
            starts_at_ms: new.starts_at.0,
            ends_at_ms: new.ends_at.0,
            max_quantity: new.max_quantity.unwrap_or(1),
            pay_within_secs: new.pay_within_secs.unwrap_or(DEFAULT_PAY_WITHIN_SECS),
            visibility: new.visibility.map_or(Visibility::Public, Into::into).into(),
            time_zone: new.time_zone.unwrap_or_else(|| "UTC".into()),
            send_mail: new.send_mail.unwrap_or(true),
            reference: new.reference,
            rules: Some(rules),
        };
        Ok(Self { of: Some(of), terms: Some(terms), variants: variants.collect() })
    }
}

/// Create a sale. It is on sale at every gateway within a second.
#[utoipa::path(
    post, path = "/api/v1/admin/sales", tag = "operators: catalog", security(("operator" = [])),
    request_body = NewSale,
    responses((status = 201, body = SaleView), (status = 409, description = "`reference_taken`")),
)]
pub async fn create_sale(
    State(app): AppState,
    Operator(operator): Operator,
    Body(sale): Body<NewSale>,
) -> Answer<(StatusCode, Json<SaleView>)> {
    let request = CreateSalesRequest {
        operator,
        sales: vec![sale.try_into().map_err(Problem::invalid)?],
        dry_run: false,
    };
    let created = app.upstream.catalog().create_sales(request).await.map_err(|status| {
        let detail = status.message().trim_start_matches("sales[0].");
        Status::with_metadata(status.code(), detail, status.metadata().clone())
    })?;
    let sale = created.into_inner().sales.pop().ok_or_else(|| Problem::not_found("sale"))?;
    Ok((StatusCode::CREATED, shown(&app, sale).await))
}

/// Create many sales, all or nothing. The body may have 4 MiB.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/import", tag = "operators: catalog", security(("operator" = [])),
    request_body = Import,
    responses((status = 200, body = Imported), (status = 409, description = "`reference_taken`")),
)]
pub async fn import_sales(
    State(app): AppState,
    Operator(operator): Operator,
    RawBody(body): RawBody<MAX_IMPORT_BYTES>,
) -> Answer<Json<Imported>> {
    let Import { sales, dry_run } = parse_json(&body)?;
    let sales = sales.into_iter().enumerate().map(|(index, sale)| {
        sale.try_into().map_err(|detail| Problem::invalid(format!("sales[{index}].{detail}")))
    });
    let request = CreateSalesRequest { operator, sales: sales.collect::<Answer<_>>()?, dry_run };
    let created =
        app.upstream.for_scans().catalog().create_sales(request).await?.into_inner().sales;
    let view = |sale| {
        let offer = if dry_run {
            Arc::new(Offer::new(Arc::new(sale), None))
        } else {
            app.catalog.learn(sale).offer()
        };
        SaleView::for_operators(&offer, 0)
    };
    Ok(Json(Imported { items: created.into_iter().map(view).collect() }))
}
