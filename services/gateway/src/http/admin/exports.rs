//! Orders and payments as CSV that a spreadsheet opens unharmed, streamed a page at a time.

use axum::{extract::State, response::Response};
use futures_util::StreamExt;
use seckill_api::{Id, OperatorOrderView, OrderView, PostalAddressView, Time};
use seckill_domain::{Order, Sale};
use seckill_platform::clock;
use seckill_text::money;
use serde_json::Value;

use super::sheet::{download, encode, text};
use crate::{
    app::{App, admin::orders},
    http::{
        extract::{AnySale, AppState, CampaignInPath, Operator},
        problem::Answer,
    },
};

struct Sheet {
    name: &'static str,
    header: &'static str,
    rows: fn(&Sale, OperatorOrderView) -> Vec<Vec<String>>,
}

const ORDERS: Sheet = Sheet {
    name: "orders",
    header: "id,status,item,variant,sku,quantity,amount,amount_minor,currency,buyer,email,\
             created_at,pay_by,paid_at,reason,refund_due,payments,metadata,source,share,codes,\
        goods_amount,shipping_amount,tax_amount,refunded_amount,refunded_quantity,\
        name,line1,line2,postal_code,city,region,country,phone,terms_accepted_at,answers,\
        carrier,tracking_number,checked_in,checked_in_at,sale_id",
    rows: order_row,
};

const PAYMENTS: Sheet = Sheet {
    name: "payments",
    header: "payment_id,order_id,state,amount,amount_minor,currency,buyer,email,received_at,changed_at,provider,owed",
    rows: payment_rows,
};

const PACKING: Sheet = Sheet {
    name: "packing",
    header: "order_id,name,line1,line2,postal_code,city,region,country,phone,email,item,variant,sku,quantity,answers,carrier,tracking_number",
    rows: packing_row,
};

/// Only for an order that is still to be sent. The last two cells are for the warehouse to fill in.
fn packing_row(
    _: &Sale,
    OperatorOrderView { order, email, .. }: OperatorOrderView,
) -> Vec<Vec<String>> {
    let PostalAddressView { name, line1, line2, postal_code, city, region, country, phone } =
        order.address.unwrap_or_default();
    let left = order.quantity - order.refunds.iter().map(|refund| refund.quantity).sum::<i64>();
    let answers: Vec<_> =
        order.answers.iter().map(|(key, value)| format!("{key}: {}", answer(value))).collect();
    let parts = [
        Some(order.id.to_string()),
        name,
        line1,
        line2,
        postal_code,
        city,
        region,
        country,
        phone,
        email,
        Some(order.item_name),
        Some(order.variant_name),
        order.sku,
    ];
    let cells = parts.map(|part| text(&part.unwrap_or_default())).into_iter();
    let row =
        cells.chain([left.to_string(), text(&answers.join("; ")), String::new(), String::new()]);
    Vec::from_iter((order.status == "paid" && !order.needs_details).then(|| row.collect()))
}

fn time(time: Time) -> String {
    clock::to_rfc3339(time.0)
}

fn order_row(sale: &Sale, view: OperatorOrderView) -> Vec<Vec<String>> {
    let OperatorOrderView { order, buyer, email, payments, .. } = view;
    let decimal = |amount| money::to_decimal(amount, &order.currency);
    let payment_ids: Vec<&str> = payments.iter().map(|payment| payment.id.as_str()).collect();
    let codes: Vec<&str> = order
        .codes
        .iter()
        .filter(|code| code.refunded_at.is_none())
        .map(|code| code.code.as_str())
        .collect();
    let (metadata, checkout) =
        (serde_json::to_string(&order.metadata), checkout_cells(sale, &order));
    let row = [
        text(&order.id.to_string()),
        order.status.into(),
        text(&order.item_name),
        text(&order.variant_name),
        text(&order.sku.unwrap_or_default()),
        order.quantity.to_string(),
        decimal(order.amount),
        order.amount.to_string(),
        order.currency.clone(),
        text(&buyer.unwrap_or_default()),
        text(&email.unwrap_or_default()),
        time(order.created_at),
        order.pay_by.map(time).unwrap_or_default(),
        order.paid_at.map(time).unwrap_or_default(),
        order.reason.unwrap_or_default(),
        decimal(order.refund_due),
        text(&payment_ids.join(" ")),
        metadata.ok().filter(|_| !order.metadata.is_empty()).unwrap_or_default(),
        order.source.into(),
        order.share.map(decimal).unwrap_or_default(),
        text(&codes.join(" ")),
    ];
    vec![row.into_iter().chain(checkout).collect()]
}

fn question_keys(sale: &Sale) -> impl Iterator<Item = &str> {
    sale.terms
        .rules
        .checkout
        .iter()
        .flat_map(|terms| &terms.questions)
        .map(|question| &*question.key)
}

/// `answers` has them all, also those to a question that has since been removed.
fn checkout_cells(sale: &Sale, order: &OrderView) -> Vec<String> {
    let amounts =
        [order.goods_amount, order.shipping_amount, order.tax_amount, order.refunded_amount];
    let mut cells = amounts.map(|amount| money::to_decimal(amount, &order.currency)).to_vec();
    let in_parts = order.refunds.iter().map(|refund| refund.quantity).sum();
    cells.push(if order.status == "refunded" { order.quantity } else { in_parts }.to_string());
    let PostalAddressView { name, line1, line2, postal_code, city, region, country, phone } =
        order.address.clone().unwrap_or_default();
    cells.extend(
        [name, line1, line2, postal_code, city, region, country, phone]
            .map(|part| text(&part.unwrap_or_default())),
    );
    cells.push(order.terms_accepted_at.map(time).unwrap_or_default());
    cells.push(
        serde_json::to_string(&order.answers)
            .ok()
            .filter(|_| !order.answers.is_empty())
            .unwrap_or_default(),
    );
    let shipment = order.shipment.clone();
    cells.extend(
        [shipment.as_ref().map(|it| &it.carrier), shipment.as_ref().map(|it| &it.tracking_number)]
            .map(|cell| text(cell.map_or("", String::as_str))),
    );
    let check_ins: Vec<_> =
        order.codes.iter().filter_map(|code| code.redeemed_at.map(time)).collect();
    cells.extend([
        check_ins.len().to_string(),
        check_ins.join(" "),
        text(&order.sale_id.to_string()),
    ]);
    cells.extend(
        question_keys(sale)
            .map(|key| text(&order.answers.get(key).map(answer).unwrap_or_default())),
    );
    cells
}

fn answer(value: &Value) -> String {
    match value {
        Value::Array(each) => each.iter().map(answer).collect::<Vec<_>>().join(" | "),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn payment_rows(_: &Sale, view: OperatorOrderView) -> Vec<Vec<String>> {
    let OperatorOrderView { order, buyer, email, payments, .. } = view;
    let rows = payments.into_iter().map(|payment| {
        vec![
            text(&payment.id),
            text(&order.id.to_string()),
            payment.state.into(),
            money::to_decimal(payment.amount, &payment.currency),
            payment.amount.to_string(),
            payment.currency.clone(),
            text(buyer.as_deref().unwrap_or_default()),
            text(email.as_deref().unwrap_or_default()),
            time(payment.received_at),
            time(payment.changed_at),
            payment.provider.unwrap_or_default().into(),
            money::to_decimal(payment.owed, &payment.currency),
        ]
    });
    rows.collect()
}

async fn export(
    app: &App,
    Operator(operator): Operator,
    AnySale(sale): AnySale,
    sheet: Sheet,
) -> Answer<Response> {
    let Sheet { name, header, rows } = sheet;
    let sale = sale.snapshot().sale.clone();
    let pages = orders::export(app, operator, sale.id, name).await?;
    let (file, mut header) = (format!("{name}-{}", sale.id), header.to_owned());
    if name == ORDERS.name {
        header.extend(question_keys(&sale).map(|key| format!(",answer_{key}")));
    }
    let pages = pages
        .map(move |orders| encode(orders?.into_iter().flat_map(|order| rows(&sale, order.into()))));
    Ok(download(&file, &header, pages))
}

/// A sale's orders, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders.csv", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, content_type = "text/csv", body = String)),
)]
pub async fn export_orders(State(app): AppState, by: Operator, sale: AnySale) -> Answer<Response> {
    export(&app, by, sale, ORDERS).await
}

/// A sale's payments, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/payments.csv", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, content_type = "text/csv", body = String)),
)]
pub async fn export_payments(
    State(app): AppState,
    by: Operator,
    sale: AnySale,
) -> Answer<Response> {
    export(&app, by, sale, PAYMENTS).await
}

/// What is still to be sent: a sale's paid orders, with their addresses.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/packing.csv", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, content_type = "text/csv", body = String)),
)]
pub async fn export_packing(State(app): AppState, by: Operator, sale: AnySale) -> Answer<Response> {
    export(&app, by, sale, PACKING).await
}

/// The orders of all of a campaign's sales, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/v1/admin/campaigns/{campaign}/orders.csv", tag = "operators: orders", security(("operator" = [])),
    params(("campaign" = Id, Path)),
    responses((status = 200, content_type = "text/csv", body = String)),
)]
pub async fn export_campaign(
    State(app): AppState,
    Operator(by): Operator,
    CampaignInPath(id): CampaignInPath,
) -> Answer<Response> {
    let pages = orders::export_campaign(&app, by, id).await?;
    // The sales have different questions, so none gets a column of its own.
    let rows = |orders: Vec<Order>| {
        encode(orders.into_iter().flat_map(|order| order_row(&Sale::default(), order.into())))
    };
    Ok(download(&format!("orders-{id}"), ORDERS.header, pages.map(move |orders| rows(orders?))))
}
