//! An order's tickets, for printing.

use askama::Template;
use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use seckill_domain::{
    Code, Order, Sale,
    door::{self, Verdict},
};

use serde::Deserialize;

use super::{message::Reader, state::PageState};
use crate::{
    app::{find_sale, orders},
    http::{
        codes::qr_picture,
        extract::{OrderInPath, Params, SaleInPath},
        problem::Answer,
    },
};

#[derive(Deserialize)]
pub struct Link {
    key: String,
}

struct Ticket {
    facts: Vec<(&'static str, String)>,
    code: String,
    /// `None` once it is refunded.
    picture: Option<String>,
}

#[derive(Template)]
#[template(path = "shop/tickets.html")]
struct Tickets<'a> {
    reader: &'a Reader,
    name: &'a str,
    tickets: Vec<Ticket>,
}

fn ticket(reader: &Reader, sale: &Sale, order: &Order, code: &Code) -> Ticket {
    let (rules, zone) = (&sale.terms.rules, &sale.terms.time_zone);
    let facts = [
        (
            reader.say("when"),
            rules.event.as_ref().map(|event| reader.0.minute(event.starts_at_ms, zone)),
        ),
        (reader.say("where"), rules.event.as_ref().map(|event| event.venue.clone())),
        (reader.say("class"), Some(order.variant_name.clone())),
        (reader.say("name"), door::attendee(rules, order, code).map(Into::into)),
    ];
    Ticket {
        facts: facts
            .into_iter()
            .filter_map(|(label, value)| Some((label, value.filter(|text| !text.is_empty())?)))
            .collect(),
        code: code.text.clone(),
        picture: (door::verdict(order, code) != Verdict::Refunded).then(|| qr_picture(&code.text)),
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
        // The link first, so that a draft fails as a sale does that does not exist.
        let key = link?.0.key;
        let sale = find_sale::any(&app, sale?.0).await?;
        Answer::Ok((orders::for_tickets(&app, &sale, order_id?.0, &key).await?, sale.snapshot()))
    };
    let (order, snapshot) = match find.await {
        Ok(found) => found,
        Err(problem) => return reader.failure(problem).into_response(),
    };
    let tickets =
        order.codes.iter().map(|code| ticket(&reader, &snapshot.sale, &order, code)).collect();
    let page = Tickets { reader: &reader, name: &order.item_name, tickets };
    reader.respond(StatusCode::OK, &order.item_name, "shop/receipt.js", page.to_string())
}
