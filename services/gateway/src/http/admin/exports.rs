//! Orders and payments as CSV that a spreadsheet opens unharmed, streamed a page at a time.

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use seckill_api::{Id, OperatorOrderView, Time};
use seckill_domain::Sale;
use seckill_platform::clock;
use seckill_text::money;

use crate::{
    app::{App, admin::orders},
    backends::Unavailable,
    http::{
        extract::{AnySale, AppState, Operator},
        problem::Answer,
    },
};

/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

struct Sheet {
    name: &'static str,
    header: &'static str,
    rows: fn(&Sale, OperatorOrderView) -> Vec<Vec<String>>,
}

const ORDERS: Sheet = Sheet {
    name: "orders",
    header: "id,status,item,variant,sku,quantity,amount,amount_minor,currency,buyer,email,\
             created_at,pay_by,paid_at,reason,refund_due,payments,metadata,source,share,codes",
    rows: order_row,
};

const PAYMENTS: Sheet = Sheet {
    name: "payments",
    header: "payment_id,order_id,state,amount,amount_minor,currency,buyer,email,received_at,changed_at",
    rows: payment_rows,
};

/// A cell that stays the text that it is.
fn text(value: &str) -> String {
    let starts_formula =
        value.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if starts_formula || value.starts_with(['\t', '\r', '\n']) {
        return format!("'{value}");
    }
    // Excel keeps 15 digits of a number, drops leading zeros and turns 1-2 into a date. A tab at the
    // end stops it, and does not show.
    let looks_numeric = value.starts_with(|first: char| first.is_ascii_digit())
        && value.chars().all(|each| each.is_ascii_digit() || ".,-/: eE%".contains(each));
    if looks_numeric { format!("{value}\t") } else { value.to_owned() }
}

fn time(time: Time) -> String {
    clock::to_rfc3339(time.0)
}

fn order_row(sale: &Sale, view: OperatorOrderView) -> Vec<Vec<String>> {
    let OperatorOrderView { order, buyer, email, payments, .. } = view;
    let decimal = |amount| money::to_decimal(amount, &order.currency);
    let payment_ids: Vec<&str> = payments.iter().map(|payment| payment.id.as_str()).collect();
    let codes: Vec<&str> = order.codes.iter().map(|code| code.code.as_str()).collect();
    let metadata = serde_json::to_string(&order.metadata);
    vec![vec![
        text(&order.id.to_string()),
        order.status.into(),
        text(&sale.item.name),
        text(sale.variant(order.variant_id.into()).map_or("", |variant| &variant.name)),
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
    ]]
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
            payment.currency,
            text(buyer.as_deref().unwrap_or_default()),
            text(email.as_deref().unwrap_or_default()),
            time(payment.received_at),
            time(payment.changed_at),
        ]
    });
    rows.collect()
}

/// Every cell is quoted, so that a program that splits at semicolons finds no new cell inside one.
fn encode(rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>, Unavailable> {
    let failed = |error: &dyn std::fmt::Display| Unavailable::new("the export failed", error);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| failed(&error))?;
    }
    writer.into_inner().map_err(|error| failed(&error))
}

/// A failure in mid-stream breaks the connection, so that half a file is not taken for a whole one.
async fn export(
    app: &App,
    Operator(operator): Operator,
    AnySale(sale): AnySale,
    sheet: Sheet,
) -> Answer<Response> {
    let Sheet { name, header, rows } = sheet;
    let sale = sale.snapshot().sale.clone();
    let pages = orders::export(app, operator, sale.id, name).await?;
    let disposition = format!("attachment; filename=\"{name}-{}.csv\"", sale.id);
    let pages = pages
        .map(move |orders| encode(orders?.into_iter().flat_map(|order| rows(&sale, order.into()))));
    let head = stream::iter([Ok(format!("{BYTE_ORDER_MARK}{header}\r\n").into_bytes())]);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    Ok((headers, Body::from_stream(head.chain(pages))).into_response())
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

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn a_spreadsheet_reads_no_cell_as_a_formula_a_number_or_a_date() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"] {
            assert_eq!(text(formula), format!("'{formula}"));
        }
        for number in ["1299050387000524801", "007", "1-2", "1E5"] {
            assert_eq!(text(number), format!("{number}\t"));
        }
        for plain in ["", "张三", "a=b", "42 long"] {
            assert_eq!(text(plain), plain);
        }
    }
}
