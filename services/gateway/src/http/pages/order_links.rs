//! An order, for whoever has its link; and the sandbox, which takes no money.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, State},
    http::{HeaderMap, request::Parts},
};
use seckill_platform::{clock, money};
use seckill_proto::{
    Order, OrderStatus,
    change::{Kind, Report},
    order_change::Actor,
};
use serde::Deserialize;

use super::message::{Page, Reader};
use crate::{
    desk::Desk,
    http::{
        App, AppState,
        codes::qr_picture,
        extract::{AnySale, OrderId, Params},
        payments::way_to_pay,
        problem::{Answer, Problem},
    },
};

#[derive(Deserialize)]
struct Key {
    key: String,
}

pub struct LinkedOrder {
    reader: Reader,
    desk: Arc<Desk>,
    order: Order,
}

impl FromRequestParts<Arc<App>> for LinkedOrder {
    type Rejection = Page;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Page> {
        let reader = Reader::of(&parts.headers, app);
        Self::find(reader.clone(), parts, app).await.map_err(|problem| reader.failure(&problem))
    }
}

impl LinkedOrder {
    async fn find(reader: Reader, parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let Params(Key { key }) = Params::from_request_parts(parts, app).await?;
        let OrderId(order_id) = OrderId::from_request_parts(parts, app).await?;
        let AnySale(desk) = AnySale::from_request_parts(parts, app).await?;
        if !app.order_keys.opens(&key, desk.sale_id(), order_id) {
            return Err(Problem::not_found("order"));
        }
        let order = desk
            .committed_order(order_id, None)
            .await?
            .ok_or_else(|| Problem::not_found("order"))?;
        Ok(Self { reader, desk, order })
    }

    fn page(&self) -> Page {
        let (Self { reader, order, .. }, offer) = (self, self.desk.offer());
        let lead = match order.status() {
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
        let mut page = reader.page(offer.sale.item.as_ref().map_or("", |item| &item.name), lead);
        page.facts = vec![
            (reader.say("Order", "订单号"), order.id.to_string()),
            (reader.say("Quantity", "数量"), order.quantity.to_string()),
            (reader.say("Total", "合计"), money::display(order.amount, &order.currency)),
        ];
        let variant = offer.variant(order.variant_id).filter(|variant| !variant.name.is_empty());
        page.facts.splice(
            1..1,
            variant.map(|variant| (reader.say("Option", "规格"), variant.name.clone())),
        );
        if order.status().is_live() {
            let share = order.share.map(|share| money::display(share, &order.currency));
            page.facts.extend(share.map(|share| (reader.say("Your share", "红包金额"), share)));
            page.codes = order
                .codes
                .iter()
                .map(|code| (code.text.clone(), qr_picture(&code.text)))
                .collect();
        }
        if order.status() == OrderStatus::Unpaid {
            page.facts.push((
                reader.say("Pay by", "付款截止"),
                clock::to_local(order.pay_by_ms(), &offer.terms.time_zone),
            ));
        } else {
            page.link = Some((reader.say("My orders", "我的订单"), "/orders".into()));
        }
        page
    }
}

pub async fn show(State(app): AppState, headers: HeaderMap, linked: LinkedOrder) -> Page {
    let mut page = linked.page();
    if linked.order.status() == OrderStatus::Unpaid {
        let way = way_to_pay(&app, &linked.order, &headers);
        page.link = way.payment_url.map(|url| (linked.reader.say("Pay", "去付款"), url));
        page.paragraphs.extend(way.instructions);
    }
    page
}

pub async fn offer_sandbox(linked: LinkedOrder) -> Page {
    let (mut page, reader) = (linked.page(), linked.reader);
    if linked.order.status() == OrderStatus::Unpaid {
        page.paragraphs.push(
            reader
                .say("This is a sandbox: no money moves.", "这是沙盒环境，不会产生真实交易。")
                .into(),
        );
        page.button = Some(reader.say("Pretend to pay", "模拟付款"));
    }
    page
}

/// One payment id for each order, so that a second press changes nothing.
pub async fn pay_in_sandbox(linked: LinkedOrder) -> Page {
    let Order { id, amount, currency, .. } = linked.order.clone();
    let payment =
        Kind::PaymentSucceeded(Report { payment_id: format!("sandbox-{id}"), amount, currency });
    match linked.desk.change(id, payment, Actor::Service("sandbox".into())).await {
        Ok(order) => LinkedOrder { order, ..linked }.page(),
        Err(error) => linked.reader.failure(&error.into()),
    }
}
