//! An order, for whoever has its link; and the sandbox, which takes no money.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, State},
    http::{HeaderMap, request::Parts},
};
use seckill_domain::{Order, OrderStatus};
use seckill_text::amounts;
use serde::Deserialize;

use super::{
    message::{Page, Reader},
    state::PageState,
};
use crate::{
    app::{
        App,
        orders::{self, Proof},
        payment,
        providers::follow,
    },
    http::{
        codes::qr_picture,
        extract::{AnySale, OrderInPath, Params},
        payments::origin_of,
        problem::Answer,
    },
    sale::SaleRuntime,
};

#[derive(Deserialize)]
struct Link {
    key: String,
    /// The buyer is back from a provider.
    #[serde(default)]
    returned: bool,
}

pub struct LinkedOrder {
    reader: Reader,
    sale: Arc<SaleRuntime>,
    order: Order,
}

impl FromRequestParts<PageState> for LinkedOrder {
    type Rejection = Page;

    async fn from_request_parts(parts: &mut Parts, state: &PageState) -> Result<Self, Page> {
        let reader = Reader::of(&parts.headers, &state.sites.current());
        Self::find(reader.clone(), parts, &state.app)
            .await
            .map_err(|problem| reader.failure(problem))
    }
}

impl LinkedOrder {
    async fn find(reader: Reader, parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let Params(Link { key, returned }) = Params::from_request_parts(parts, app).await?;
        let OrderInPath(order_id) = OrderInPath::from_request_parts(parts, app).await?;
        let AnySale(sale) = AnySale::from_request_parts(parts, app).await?;
        let mut order = orders::own(app, &sale, order_id, Proof::Link(key)).await?;
        if returned {
            order = Box::pin(follow::on_return(app, &sale, order)).await;
        }
        Ok(Self { reader, sale, order })
    }

    fn page(&self) -> Page {
        let (Self { reader, order, .. }, snapshot) = (self, self.sale.snapshot());
        let (sale, currency) = (&snapshot.sale, &order.total.currency);
        let lead = match order.status {
            OrderStatus::Unpaid => reader.say("reserved"),
            OrderStatus::Paid => reader.say("this-order-is-paid"),
            OrderStatus::Fulfilled => reader.say("this-order-is-fulfilled"),
            OrderStatus::Cancelled => reader.say("this-order-was-cancelled"),
            OrderStatus::Expired => reader.say("order-was-not-paid-in"),
            OrderStatus::Refunded => reader.say("this-order-is-refunded"),
            _ => reader.say("could-not-complete-order"),
        };
        let mut page = reader.page(&order.item_name, lead);
        page.paragraphs.extend(
            sale.terms
                .rules
                .call_off
                .as_ref()
                .map(|it| format!("{} {}", reader.say("sale-called-off"), it.message)),
        );
        let fact = |label: &str, value: Option<String>| Some((label.to_owned(), value?));
        let show = |amount| reader.0.money(amount, currency);

        let head = [
            fact(reader.say("order"), Some(order.id.to_string())),
            fact(
                sale.terms.rules.own_variant_label().unwrap_or(reader.say("option")),
                Some(order.variant_name.clone()).filter(|name| !name.is_empty()),
            ),
            fact(reader.say("quantity"), Some(order.bought_quantity().to_string())),
        ];
        page.facts = head.into_iter().flatten().chain(amounts::lines(order, reader.0)).collect();
        let shipment = order.bill().shipment.as_ref();
        page.facts.extend(fact(
            reader.say("tracking-number"),
            shipment.map(|it| format!("{} {}", it.carrier, it.tracking_number)),
        ));
        for refund in &order.bill().refunds {
            page.facts.extend(fact(reader.say("refunded"), Some(show(refund.amount))));
            page.facts.extend(fact(reader.say("reason"), refund.reason.clone()));
        }
        if order.status.is_live() {
            page.facts.extend(fact(reader.say("your-share"), order.share.map(show)));
            let valid = order.codes.iter().filter(|code| code.refunded_at_ms.is_none());
            page.codes = valid.map(|code| (code.text.clone(), qr_picture(&code.text))).collect();
        }
        if order.status == OrderStatus::Unpaid {
            page.facts.push((
                reader.say("pay-by").into(),
                reader.0.second(order.pay_by_ms.unwrap_or_default(), &sale.terms.time_zone),
            ));
        } else {
            page.link = Some((reader.say("my-orders"), "/orders".into()));
        }
        page
    }
}

pub async fn show(
    State(PageState { app, .. }): State<PageState>,
    headers: HeaderMap,
    linked: LinkedOrder,
) -> Page {
    let (mut page, order) = (linked.page(), &linked.order);
    let is_unpaid = order.status == OrderStatus::Unpaid;
    let (reader, keys, (sale_id, id)) =
        (&linked.reader, &app.order_keys, (order.sale_id.0, order.id.0));
    let has_tickets = !order.codes.is_empty() && order.status.is_live();
    page.papers = [
        (
            reader.say("track-the-parcel"),
            order.bill().shipment.as_ref().and_then(|it| it.tracking_url.clone()),
        ),
        (reader.say("print-the-tickets"), has_tickets.then(|| keys.tickets_path(sale_id, id))),
        (reader.say("receipt"), order.has_receipt().then(|| keys.receipt_path(sale_id, id))),
    ]
    .into_iter()
    .filter_map(|(label, address)| Some((label, address?)))
    .collect();
    let has_details =
        order.bill().needs_details || linked.sale.snapshot().rules().checkout.is_some();
    page.has_checkout = order.status.is_live()
        && (has_details || (is_unpaid && !app.payments.providers.is_empty()));
    if is_unpaid && !page.has_checkout {
        let way = payment::way_to_pay(&app, &linked.order, &origin_of(&app, &headers));
        page.link = way.payment_url.map(|url| (linked.reader.say("pay"), url));
        page.paragraphs.extend(way.instructions);
    }
    page
}

pub async fn offer_sandbox(linked: LinkedOrder) -> Page {
    let (mut page, reader) = (linked.page(), linked.reader);
    if linked.order.status == OrderStatus::Unpaid {
        page.paragraphs.push(reader.say("this-is-a-sandbox").into());
        page.button = Some(reader.say("pretend-to-pay"));
    }
    page
}

pub async fn pay_in_sandbox(
    state: State<PageState>,
    headers: HeaderMap,
    linked: LinkedOrder,
) -> Page {
    match payment::pay_in_sandbox(&linked.sale, &linked.order).await {
        Ok(order) => show(state, headers, LinkedOrder { order, ..linked }).await,
        Err(error) => linked.reader.failure(error),
    }
}
