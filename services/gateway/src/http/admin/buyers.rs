use axum::{Json, extract::State};
use seckill_proto::{EraseBuyerRequest, erase_buyer_request::Who};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::{
    AppState,
    extract::{Body, Operator},
    problem::{Answer, Problem},
};

/// Give one of the two.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Whom {
    /// The subject of the shop's JWT, or a local account's id.
    buyer: Option<String>,
    /// Every buyer who has used this address.
    email: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Erased {
    orders: i64,
    accounts: usize,
}

/// Erase a buyer's personal data.
///
/// Their orders lose the buyer, the address and the metadata, and a local account is deleted.
/// Amounts, payments and stock stay as they are.
#[utoipa::path(
    post, path = "/api/v1/admin/buyers/erase", tag = "operators: records", security(("operator" = [])),
    request_body = Whom, responses((status = 200, body = Erased)),
)]
pub async fn erase_buyer(
    State(app): AppState,
    Operator(operator): Operator,
    Body(whom): Body<Whom>,
) -> Answer<Json<Erased>> {
    let who = match (whom.buyer, whom.email) {
        (Some(buyer), None) => Who::Buyer(buyer),
        (None, Some(email)) => Who::Email(email),
        _ => return Err(Problem::invalid("buyer: give either it or email")),
    };
    let request = EraseBuyerRequest { operator, who: Some(who), dry_run: true };
    let mut operators = app.upstream.for_scans().operators();
    // The sessions end first: once the account is gone, a second try could not find them.
    for account_id in operators.erase_buyer(request.clone()).await?.into_inner().account_ids {
        app.identity.end_sessions_below(&account_id, i64::MAX).await?;
    }
    let erasure =
        operators.erase_buyer(EraseBuyerRequest { dry_run: false, ..request }).await?.into_inner();
    Ok(Json(Erased { orders: erasure.orders, accounts: erasure.account_ids.len() }))
}
