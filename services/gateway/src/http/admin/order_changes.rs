//! What operators do to one order, or to all of a sale's. Each is safe to repeat, and a partial refund
//! is with a `reference`.

use axum::{Json, extract::State};
use seckill_api::{
    Changed, ExchangeRequest, Extension, Fulfilment, Id, Nothing, OperatorOrderView, PaidBack,
    Refund,
};
use seckill_domain::Change;

use crate::{
    app::admin::orders,
    http::{
        extract::{
            ActionInPath, AnySale, AppState, Body, Operator, OrderInPath, RawBody, parse_json,
        },
        problem::{Answer, Problem},
    },
};

macro_rules! actions {
    ($(#[doc = $doc:literal] $name:ident, $action:literal, $path:literal, $body:ident => $change:expr;)+) => {
        $(#[doc = $doc]
        #[utoipa::path(
            post, path = $path, tag = "operators: orders", security(("operator" = [])),
            params(("sale" = Id, Path), ("order" = Id, Path)), request_body = $body,
            responses((status = 200, body = OperatorOrderView), (status = 409, description = "`wrong_status`, `refund_too_large` or `refund_under_way`")),
        )]
        pub async fn $name(
            State(app): AppState,
            Operator(operator): Operator,
            AnySale(sale): AnySale,
            OrderInPath(order_id): OrderInPath,
            Body(body): Body<$body>,
        ) -> Answer<Json<OperatorOrderView>> {
            let change: fn($body) -> Change = $change;
            Ok(Json(orders::change(&app, operator, &sale, order_id, change(body)).await?.into()))
        })+

        fn change_named(action: &str, body: &[u8]) -> Answer<Change> {
            match action {
                $($action => parse_json::<$body>(body).map($change),)+
                _ => Err(Problem::not_found("action")),
            }
        }
    };
}

actions! {
    #[doc = "Record a payment that was made outside the checkout."]
    mark_paid, "mark-paid", "/api/v1/admin/sales/{sale}/orders/{order}/mark-paid",
    Nothing => |_| Change::MarkPaid;

    #[doc = "Give the buyer longer to pay."]
    extend, "extend", "/api/v1/admin/sales/{sale}/orders/{order}/extend",
    Extension => Change::from;

    #[doc = "Cancel an unpaid order."]
    cancel, "cancel", "/api/v1/admin/sales/{sale}/orders/{order}/cancel",
    Nothing => |_| Change::Cancel;

    #[doc = "Note that a paid order has been shipped or handed over, and how it can be tracked."]
    fulfil, "fulfil", "/api/v1/admin/sales/{sale}/orders/{order}/fulfil",
    Fulfilment => Change::from;

    #[doc = "Give an order another variant, such as another size. 409 `sold_out` if its units are gone."]
    exchange, "exchange", "/api/v1/admin/sales/{sale}/orders/{order}/exchange", ExchangeRequest => Change::from;
    #[doc = "Refund an order, whole or in part. The money is then owed back, and a provider sends it by itself."]
    refund, "refund", "/api/v1/admin/sales/{sale}/orders/{order}/refund",
    Refund => Change::from;

    #[doc = "Record that what was owed has been paid back outside the checkout."]
    mark_refunded, "mark-refunded", "/api/v1/admin/sales/{sale}/orders/{order}/mark-refunded",
    PaidBack => Change::from;
    #[doc = "Have the provider try again to send a refund that has failed."]
    retry_refund, "retry-refund", "/api/v1/admin/sales/{sale}/orders/{order}/retry-refund",
    Nothing => |_| Change::RetryRefund;
}

/// Do one of the actions on an order to all of a sale's orders that it applies to.
///
/// It takes the same body. It works in steps: if it is cut short, send it again.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/all-orders/{action}", tag = "operators: orders", security(("operator" = [])),
    params(
        ("sale" = Id, Path),
        ("action" = String, Path, pattern = "^(mark-paid|extend|cancel|fulfil|refund|mark-refunded|retry-refund)$"),
    ),
    request_body = Object, responses((status = 200, body = Changed)),
)]
pub async fn change_all(
    State(app): AppState,
    Operator(operator): Operator,
    AnySale(sale): AnySale,
    ActionInPath(action): ActionInPath,
    RawBody(body): RawBody,
) -> Answer<Json<Changed>> {
    let change = change_named(&action, &body)?;
    let (changed, refused) = orders::change_all(&app, operator, &sale, change).await?;
    Ok(Json(Changed { changed, refused: Some(refused).filter(|count| *count > 0) }))
}
