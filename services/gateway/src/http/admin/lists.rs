//! A sale's invitation list, block list and uploaded codes, and the shop's block list.

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::request::Parts,
};
use seckill_api::{Id, ListChange, ListPage};
use seckill_domain::{ListKind, SaleId};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::upload::Reading;
use crate::{
    app::admin::lists::{self, ListEdit},
    http::{
        extract::{AnySale, AppState, Operator, Params, RawBody, page_limit, path_part},
        problem::{Answer, Problem},
    },
};

#[derive(ToSchema)]
#[schema(value_type = String, pattern = "^(invited|blocked|codes|access)$")]
pub struct ListName(ListKind);

impl<S: Sync> FromRequestParts<S> for ListName {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let list = path_part(parts, "list", ListKind::from_name).await;
        list.map(Self).ok_or_else(|| Problem::not_found("list"))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ForVariant {
    /// Whose codes these are, if the sale has several variants.
    variant_id: Option<Id>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InColumn {
    /// The one to read, by its heading or its letter. By default its heading and its content tell.
    column: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListPaging {
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<String>,
}

/// One of a sale's lists. `codes` has those that no order has yet.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/lists/{list}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path), ("list" = inline(ListName), Path), ListPaging), responses((status = 200, body = ListPage)),
)]
pub async fn read_list(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    ListName(list): ListName,
    Params(paging): Params<ListPaging>,
) -> Answer<Json<ListPage>> {
    let limit = page_limit(paging.limit)?;
    let after = paging.after.unwrap_or_default();
    Ok(Json(lists::read(&app, sale.id(), list, after, limit).await?))
}

macro_rules! upload {
    ($($(#[doc = $doc:literal])+ $name:ident, $path:literal, $remove:literal;)+) => {$(
        $(#[doc = $doc])+
        #[utoipa::path(
            post, path = $path, tag = "operators: catalog", security(("operator" = [])),
            params(("sale" = Id, Path), ("list" = inline(ListName), Path), ForVariant, Reading, InColumn),
            request_body(content = String, content_type = "text/csv"),
            responses(
                (status = 200, body = ListChange),
                (status = 409, description = "For codes: `code_taken`, `below_sold` or `drawing`"),
            ),
        )]
        #[expect(clippy::too_many_arguments, reason = "they are extractors")]
        pub async fn $name(
            State(app): AppState,
            Operator(operator): Operator,
            AnySale(sale): AnySale,
            ListName(list): ListName,
            Params(ForVariant { variant_id }): Params<ForVariant>,
            Params(reading): Params<Reading>,
            Params(InColumn { column }): Params<InColumn>,
            RawBody(file): RawBody,
        ) -> Answer<Json<ListChange>> {
            let variant_id = variant_id.map(Into::into);
            let edit = ListEdit { sale_id: sale.id(), list, variant_id, remove: $remove };
            Ok(Json(lists::change(&app, operator, edit, reading.of(file), column).await?))
        }
    )+};
}

upload! {
    /// Add to a list: buyers' ids or addresses, or codes, each of which adds a unit to the stock.
    ///
    /// The body has one on each line, or is a table in CSV, xlsx or ods. All or nothing, and safe to send again.
    add_to_list, "/api/v1/admin/sales/{sale}/lists/{list}", false;
    /// Take values off a list. A code that an order has stays.
    remove_from_list, "/api/v1/admin/sales/{sale}/lists/{list}/remove", true;
}

/// The buyers who are blocked in every sale.
#[utoipa::path(
    get, path = "/api/v1/admin/shop/lists/blocked", tag = "operators: catalog", security(("operator" = [])),
    params(ListPaging), responses((status = 200, body = ListPage)),
)]
pub async fn read_shop_blocks(
    State(app): AppState,
    _: Operator,
    Params(paging): Params<ListPaging>,
) -> Answer<Json<ListPage>> {
    let (limit, after) = (page_limit(paging.limit)?, paging.after.unwrap_or_default());
    Ok(Json(lists::read(&app, SaleId::WHOLE_SHOP, ListKind::Blocked, after, limit).await?))
}

fn of_shop(remove: bool) -> ListEdit {
    ListEdit { sale_id: SaleId::WHOLE_SHOP, list: ListKind::Blocked, variant_id: None, remove }
}

/// Block buyers in every sale. The body is as for a sale's list. Every gateway knows within a second.
#[utoipa::path(
    post, path = "/api/v1/admin/shop/lists/blocked", tag = "operators: catalog", security(("operator" = [])),
    params(Reading, InColumn),
    request_body(content = String, content_type = "text/csv"), responses((status = 200, body = ListChange)),
)]
pub async fn block_in_shop(
    State(app): AppState,
    Operator(operator): Operator,
    Params(reading): Params<Reading>,
    Params(InColumn { column }): Params<InColumn>,
    RawBody(file): RawBody,
) -> Answer<Json<ListChange>> {
    Ok(Json(lists::change(&app, operator, of_shop(false), reading.of(file), column).await?))
}

/// Take buyers off the shop's block list.
#[utoipa::path(
    post, path = "/api/v1/admin/shop/lists/blocked/remove", tag = "operators: catalog", security(("operator" = [])),
    params(Reading, InColumn),
    request_body(content = String, content_type = "text/csv"), responses((status = 200, body = ListChange)),
)]
pub async fn unblock_in_shop(
    State(app): AppState,
    Operator(operator): Operator,
    Params(reading): Params<Reading>,
    Params(InColumn { column }): Params<InColumn>,
    RawBody(file): RawBody,
) -> Answer<Json<ListChange>> {
    Ok(Json(lists::change(&app, operator, of_shop(true), reading.of(file), column).await?))
}
