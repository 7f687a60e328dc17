//! An order, for whoever has its link; and the sandbox, which takes no money.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, State},
    http::{HeaderMap, request::Parts},
};
use seckill_domain::{Order, OrderStatus};
use seckill_text::{money, time};
use serde::Deserialize;

use super::{
    message::{Page, Reader},
    state::PageState,
};
use crate::{
    app::{App, orders, payment},
    http::{
        codes::qr_picture,
        extract::{AnySale, OrderInPath, Params},
        payments::origin_of,
        problem::Answer,
    },
    sale::SaleRuntime,
};

#[derive(Deserialize)]
struct Key {
    key: String,
}

pub struct LinkedOrder {
    reader: Reader,
    sale: Arc<SaleRuntime>,
    order: Order,
}

impl FromRequestParts<PageState> for LinkedOrder {
    type Rejection = Page;

    async fn from_request_parts(parts: &mut Parts, state: &PageState) -> Result<Self, Page> {
        let reader = Reader::of(&parts.headers, &state.site);
        Self::find(reader.clone(), parts, &state.app)
            .await
            .map_err(|problem| reader.failure(problem))
    }
}

impl LinkedOrder {
    async fn find(reader: Reader, parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let Params(Key { key }) = Params::from_request_parts(parts, app).await?;
        let OrderInPath(order_id) = OrderInPath::from_request_parts(parts, app).await?;
        let AnySale(sale) = AnySale::from_request_parts(parts, app).await?;
        let order = orders::linked(app, &sale, order_id, &key).await?;
        Ok(Self { reader, sale, order })
    }

    fn page(&self) -> Page {
        let (Self { reader, order, .. }, snapshot) = (self, self.sale.snapshot());
        let (sale, currency) = (&snapshot.sale, &order.total.currency);
        let lead = match order.status {
            OrderStatus::Unpaid => reader.say(
                "It is reserved for you. Pay in time to keep it.",
                "商品已为您保留，请在截止时间前完成付款。",
            ),
            OrderStatus::Paid => reader.say("This order is paid.", "订单已付款。"),
            OrderStatus::Fulfilled => reader.say("This order is fulfilled.", "订单已完成。"),
            OrderStatus::Cancelled => reader.say("This order was cancelled.", "订单已取消。"),
            OrderStatus::Expired => reader.say("This order was not paid in time.", "订单已过期。"),
            OrderStatus::Refunded => reader.say("This order is refunded.", "订单已退款。"),
            _ => reader.say(
                "We could not complete this order. You owe nothing.",
                "订单未能完成，您无需付款。",
            ),
        };
        let mut page = reader.page(&sale.item.name, lead);
        page.facts = vec![
            (reader.say("Order", "订单号"), order.id.to_string()),
            (reader.say("Quantity", "数量"), order.quantity.to_string()),
            (reader.say("Total", "合计"), money::display(order.total.amount, currency)),
        ];
        let variant = sale.variant(order.variant_id).filter(|variant| !variant.name.is_empty());
        page.facts.splice(
            1..1,
            variant.map(|variant| (reader.say("Option", "规格"), variant.name.clone())),
        );
        if order.status.is_live() {
            let share = order.share.map(|share| money::display(share, currency));
            page.facts.extend(share.map(|share| (reader.say("Your share", "红包金额"), share)));
            page.codes = order
                .codes
                .iter()
                .map(|code| (code.text.clone(), qr_picture(&code.text)))
                .collect();
        }
        if order.status == OrderStatus::Unpaid {
            page.facts.push((
                reader.say("Pay by", "付款截止"),
                time::to_local(order.pay_by_ms.unwrap_or_default(), &sale.terms.time_zone),
            ));
        } else {
            page.link = Some((reader.say("My orders", "我的订单"), "/orders".into()));
        }
        page
    }
}

pub async fn show(
    State(PageState { app, .. }): State<PageState>,
    headers: HeaderMap,
    linked: LinkedOrder,
) -> Page {
    let mut page = linked.page();
    if linked.order.status == OrderStatus::Unpaid {
        let way = payment::way_to_pay(&app, &linked.order, &origin_of(&app, &headers));
        page.link = way.payment_url.map(|url| (linked.reader.say("Pay", "去付款"), url));
        page.paragraphs.extend(way.instructions);
    }
    page
}

pub async fn offer_sandbox(linked: LinkedOrder) -> Page {
    let (mut page, reader) = (linked.page(), linked.reader);
    if linked.order.status == OrderStatus::Unpaid {
        page.paragraphs.push(
            reader
                .say("This is a sandbox: no money moves.", "这是沙盒环境，不会产生真实交易。")
                .into(),
        );
        page.button = Some(reader.say("Pretend to pay", "模拟付款"));
    }
    page
}

pub async fn pay_in_sandbox(linked: LinkedOrder) -> Page {
    match payment::pay_in_sandbox(&linked.sale, &linked.order).await {
        Ok(order) => LinkedOrder { order, ..linked }.page(),
        Err(error) => linked.reader.failure(error),
    }
}
