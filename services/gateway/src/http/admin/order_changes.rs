//! What operators do to one order, or to all of a sale's. Each is safe to repeat.

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
};
use seckill_proto::{
    ChangeAllRequest,
    change::{self, Kind, Plain},
    order_change::Actor,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::{
    AppState,
    extract::{AnySale, Body, Operator, OrderId, RawBody, parse_json},
    problem::{Answer, Problem},
    views::{Id, OperatorOrderView, Time},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pay_by: Time,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    /// Whether the units go back on sale; if not, the stock is lowered by them. By default they
    /// do, unless the order was fulfilled.
    restock: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PaidBack {
    /// By default, all that are owed back.
    payment_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Changed {
    changed: i64,
}

macro_rules! actions {
    ($(#[doc = $doc:literal] $name:ident, $action:literal, $path:literal, $body:ident => $kind:expr;)+) => {
        $(#[doc = $doc]
        #[utoipa::path(
            post, path = $path, tag = "operators: orders", security(("operator" = [])),
            params(("sale" = Id, Path), ("order" = Id, Path)), request_body = $body,
            responses((status = 200, body = OperatorOrderView), (status = 409, description = "`wrong_status`")),
        )]
        pub async fn $name(
            Operator(operator): Operator,
            AnySale(desk): AnySale,
            OrderId(order_id): OrderId,
            Body(body): Body<$body>,
        ) -> Answer<Json<OperatorOrderView>> {
            let kind: fn($body) -> Kind = $kind;
            Ok(Json(desk.change(order_id, kind(body), Actor::Operator(operator)).await?.into()))
        })+

        fn change_named(action: &str, body: &[u8]) -> Answer<Kind> {
            match action {
                $($action => parse_json::<$body>(body).map($kind),)+
                _ => Err(Problem::not_found("action")),
            }
        }
    };
}

actions! {
    #[doc = "Record a payment that was made outside the checkout."]
    mark_paid, "mark-paid", "/api/v1/admin/sales/{sale}/orders/{order}/mark-paid",
    Nothing => |_| Plain::MarkPaid.into();

    #[doc = "Give the buyer longer to pay."]
    extend, "extend", "/api/v1/admin/sales/{sale}/orders/{order}/extend",
    Extension => |body| Kind::ExtendToMs(body.pay_by.0);

    #[doc = "Cancel an unpaid order."]
    cancel, "cancel", "/api/v1/admin/sales/{sale}/orders/{order}/cancel",
    Nothing => |_| Plain::Cancel.into();

    #[doc = "Note that a paid order has been shipped or handed over."]
    fulfil, "fulfil", "/api/v1/admin/sales/{sale}/orders/{order}/fulfil",
    Nothing => |_| Plain::Fulfil.into();

    #[doc = "Make the order `refunded`, and its payment `refund_due`."]
    refund, "refund", "/api/v1/admin/sales/{sale}/orders/{order}/refund",
    Refund => |body| Kind::Refund(change::Refund { restock: body.restock });

    #[doc = "Record that what was owed has been paid back outside the checkout."]
    mark_refunded, "mark-refunded", "/api/v1/admin/sales/{sale}/orders/{order}/mark-refunded",
    PaidBack => |body| Kind::MarkRefunded(change::MarkRefunded { payment_id: body.payment_id });
}

/// Do one of the actions on an order to all of a sale's orders that it applies to.
///
/// It takes the same body. It works in steps: if it is cut short, send it again.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/all-orders/{action}", tag = "operators: orders", security(("operator" = [])),
    params(
        ("sale" = Id, Path),
        ("action" = String, Path, pattern = "^(mark-paid|extend|cancel|fulfil|refund|mark-refunded)$"),
    ),
    request_body = Object, responses((status = 200, body = Changed)),
)]
pub async fn change_all(
    State(app): AppState,
    Operator(operator): Operator,
    AnySale(desk): AnySale,
    path: Result<Path<(String, String)>, PathRejection>,
    RawBody(body): RawBody,
) -> Answer<Json<Changed>> {
    let Path((_, action)) = path.map_err(|_| Problem::not_found("action"))?;
    let change = Some(change_named(&action, &body)?.into());
    let mut request = ChangeAllRequest { sale_id: desk.sale_id(), change, operator, after_id: 0 };
    let mut changed = 0;
    loop {
        let step =
            app.upstream.for_scans().ledger().change_all(request.clone()).await?.into_inner();
        changed += step.changed;
        let Some(last_id) = step.last_id else { break };
        request.after_id = last_id;
    }
    desk.show_changes().await;
    Ok(Json(Changed { changed }))
}
