//! The console's fields.

use axum::Json;
use seckill_api::{ReadValues, TypedValues};

use crate::{
    app::admin::typed_values,
    http::extract::{Body, Operator},
};

/// Read amounts, counts, durations and times as people type them. It changes nothing.
#[utoipa::path(
    post, path = "/api/v1/admin/values", tag = "pages", security(("operator" = [])),
    request_body = TypedValues, responses((status = 200, body = ReadValues)),
)]
pub async fn read_typed_values(_: Operator, Body(typed): Body<TypedValues>) -> Json<ReadValues> {
    Json(ReadValues { items: typed.values.iter().map(typed_values::read).collect() })
}
