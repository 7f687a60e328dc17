//! The receipt for an order's payment, with the refunds since.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use seckill_domain::{Order, ProfileField, Sale, refunds};
use seckill_text::amounts;
use serde::Deserialize;

use super::{message::Reader, state::PageState};
use crate::{
    app::{find_sale, orders},
    http::{
        extract::{OrderInPath, Params, SaleInPath},
        problem::Answer,
    },
};

#[derive(Deserialize)]
pub struct Link {
    key: String,
}

#[derive(Template)]
#[template(path = "shop/receipt.html")]
struct Receipt<'a> {
    reader: &'a Reader,
    number: String,
    is_test: bool,
    seller: Vec<String>,
    buyer: Vec<String>,
    facts: Vec<(&'static str, String)>,
    /// What was bought, how many, and the price of one.
    line: [String; 3],
    amounts: Vec<(String, String)>,
    refunds: Vec<(String, String)>,
}

impl<'a> Receipt<'a> {
    fn new(reader: &'a Reader, sale: &Sale, order: &Order) -> Self {
        let show = |amount| reader.0.money(amount, &order.total.currency);
        let day = |at_ms| reader.0.day(at_ms, &sale.terms.time_zone);
        let payment = order.payments.iter().find(|payment| payment.receipt.is_some());
        let [name, address, tax_id] =
            [ProfileField::SellerName, ProfileField::SellerAddress, ProfileField::SellerTaxId]
                .map(|field| reader.1.profile.get(field).map(String::from));
        let tax_id = tax_id.map(|id| format!("{} {id}", reader.say("tax-id")));
        let address_of_buyer = order.details.as_ref().and_then(|details| details.address.as_ref());

        let facts = [
            (reader.say("paid-on"), order.paid_at_ms.map(day)),
            (
                reader.say("paid-with"),
                payment.and_then(|it| it.provider).map(|kind| kind.title().into()),
            ),
            (reader.say("order"), Some(order.id.to_string())),
        ];
        let refund = |(refund, tax): (seckill_domain::Refund, i64)| {
            let tax = (tax > 0)
                .then(|| reader.0.say_with("includes-tax-of-amount", &[("amount", &show(tax))]));
            let units = (refund.quantity > 0)
                .then(|| format!("{} {}", reader.say("quantity"), refund.quantity));
            let words: Vec<_> = [Some(day(refund.at_ms)), units, refund.reason, tax]
                .into_iter()
                .flatten()
                .collect();
            (words.join(" · "), show(-refund.amount))
        };
        Self {
            reader,
            // A payment that the last release recorded has no number of its own.
            number: payment
                .and_then(|it| it.receipt)
                .map_or(order.id.to_string(), |number| format!("{}-{number}", sale.id)),
            is_test: false,
            seller: [name.or(Some(reader.1.brand.name.clone())), address, tax_id]
                .into_iter()
                .flatten()
                .collect(),
            buyer: address_of_buyer
                .map(|it| it.lines())
                .unwrap_or_default()
                .into_iter()
                .chain(order.buyer.as_ref().and_then(|it| it.email.clone()))
                .collect(),
            facts: facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect(),
            line: [
                order.title(),
                order.bought_quantity().to_string(),
                show(order.goods_amount() / order.bought_quantity().max(1)),
            ],
            amounts: amounts::lines(order, reader.0),
            refunds: refunds::with_tax(order).into_iter().map(refund).collect(),
        }
    }
}

pub async fn show(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    link: Answer<Params<Link>>,
    sale: Answer<SaleInPath>,
    order_id: Answer<OrderInPath>,
) -> Response {
    let find = async {
        let (sale_id, order_id) = (sale?.0, order_id?.0);
        let order = orders::for_receipt(&app, sale_id, order_id, &link?.0.key).await?;
        Answer::Ok((find_sale::any(&app, sale_id).await?, order))
    };
    let (sale, order) = match find.await {
        Ok(found) => found,
        Err(problem) => return reader.failure(problem).into_response(),
    };
    let provider = order
        .payments
        .iter()
        .find(|it| it.receipt.is_some())
        .and_then(|it| app.payments.provider(it.provider?));
    let receipt = Receipt {
        is_test: provider.is_some_and(|provider| provider.is_test()),
        ..Receipt::new(&reader, &sale.snapshot().sale, &order)
    };
    let title = format!("{} {}", reader.say("receipt"), receipt.number);
    reader.respond(StatusCode::OK, &title, "shop/receipt.js", receipt.to_string())
}
