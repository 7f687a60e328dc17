//! A sale's invitation list, block list and uploaded codes.

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::request::Parts,
};
use seckill_proto::{ChangeListRequest, GetSalesRequest, ListKind, Named, ReadListRequest};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{list_file, sales::shown};
use crate::http::{
    App, AppState,
    extract::{AnySale, Operator, Params, RawBody, page_limit, path_part},
    problem::{Answer, Problem},
    views::Id,
};

const MAX_FILE_BYTES: usize = 5 << 20;

#[derive(ToSchema)]
#[schema(value_type = String, pattern = "^(invited|blocked|codes)$")]
pub struct ListName(ListKind);

impl<S: Sync> FromRequestParts<S> for ListName {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        path_part(parts, "list", ListKind::from_name).await.map(Self)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ForVariant {
    /// Whose codes these are, if the sale has several variants.
    variant_id: Option<Id>,
}

#[derive(Serialize, ToSchema)]
pub struct ListChange {
    /// The values in the file, repeats included.
    read: usize,
    /// Those that were new to the list, or were taken off it.
    changed: i64,
    /// Of the list, now.
    size: i64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListPaging {
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ListPage {
    items: Vec<String>,
    #[schema(required)]
    next: Option<String>,
    size: i64,
}

/// One of a sale's lists. `codes` has those that no order has yet.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/lists/{list}", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path), ("list" = inline(ListName), Path), ListPaging), responses((status = 200, body = ListPage)),
)]
pub async fn read_list(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    ListName(list): ListName,
    Params(paging): Params<ListPaging>,
) -> Answer<Json<ListPage>> {
    let limit = page_limit(paging.limit)?;
    let after = paging.after.unwrap_or_default();
    let request = ReadListRequest {
        sale_id: desk.sale_id(),
        list: list.into(),
        limit: limit as i64 + 1,
        after,
    };
    let page = app.upstream.for_scans().lists().read_list(request).await?.into_inner();
    let mut items = page.values;
    let next = items.get(limit).and(items.get(limit - 1)).cloned();
    items.truncate(limit);
    Ok(Json(ListPage { items, next, size: page.size }))
}

async fn change(app: &App, request: ChangeListRequest, file: &[u8]) -> Answer<Json<ListChange>> {
    let values = list_file::read(file, request.list()).map_err(Problem::invalid)?;
    let (read, ids) = (values.len(), vec![request.sale_id]);
    let changed = app
        .upstream
        .for_scans()
        .lists()
        .change_list(ChangeListRequest { values, ..request })
        .await?
        .into_inner();
    for sale in app.upstream.catalog().get_sales(GetSalesRequest { ids }).await?.into_inner().sales
    {
        let _ = shown(app, sale).await;
    }
    Ok(Json(ListChange { read, changed: changed.changed, size: changed.size }))
}

macro_rules! upload {
    ($($(#[doc = $doc:literal])+ $name:ident, $path:literal, $remove:literal;)+) => {$(
        $(#[doc = $doc])+
        #[utoipa::path(
            post, path = $path, tag = "operators: catalog", security(("operator" = [])),
            params(("sale" = Id, Path), ("list" = inline(ListName), Path), ForVariant),
            request_body(content = String, content_type = "text/csv"),
            responses(
                (status = 200, body = ListChange),
                (status = 409, description = "For codes: `code_taken`, `below_sold` or `drawing`"),
            ),
        )]
        pub async fn $name(
            State(app): AppState,
            Operator(operator): Operator,
            AnySale(desk): AnySale,
            ListName(list): ListName,
            Params(ForVariant { variant_id }): Params<ForVariant>,
            RawBody(file): RawBody<MAX_FILE_BYTES>,
        ) -> Answer<Json<ListChange>> {
            let request = ChangeListRequest {
                operator,
                sale_id: desk.sale_id(),
                list: list.into(),
                values: Vec::new(),
                remove: $remove,
                variant_id: variant_id.map(|id| id.0),
            };
            change(&app, request, &file).await
        }
    )+};
}

upload! {
    /// Add to a list: buyers' ids or addresses, or codes, each of which adds a unit to the stock.
    ///
    /// The body has one on each line, or is CSV with a heading. All or nothing, and safe to send again.
    add_to_list, "/api/v1/admin/sales/{sale}/lists/{list}", false;
    /// Take values off a list. A code that an order has stays.
    remove_from_list, "/api/v1/admin/sales/{sale}/lists/{list}/remove", true;
}
