//! What each mail says, in the buyer's language.

use seckill_domain::{Event, Order, OrderSource, OrderStatus, Sale, state_machine::CALLED_OFF};
use seckill_platform::links;
use seckill_text::{amounts, language::Language, money, time};

use super::{settings::MailSettings, tickets, tickets::Ticket};

#[derive(Default)]
pub struct Email {
    pub language: &'static str,
    pub subject: String,
    pub paragraphs: Vec<String>,
    pub facts: Vec<(String, String)>,
    /// Its label and its address.
    pub link: Option<(&'static str, String)>,
    /// Further links, each with its label.
    pub footer: Vec<(&'static str, String)>,
    pub tickets: Vec<Ticket>,
    /// An iCalendar file.
    pub calendar: Option<String>,
    pub unsubscribe_url: Option<String>,
}

/// `None` for an event that buyers get no mail about. `version` is the order's after the event.
pub fn about_order(
    settings: &MailSettings,
    event: Event,
    version: i64,
    sale: &Sale,
    order: &Order,
) -> Option<Email> {
    let language = Language::of(order.buyer.as_ref().and_then(|buyer| buyer.locale.as_deref()));
    let say = |english, chinese| language.pick(english, chinese);
    let is_payable = order.status == OrderStatus::Unpaid;
    let won = match order.source {
        OrderSource::Purchase => say("You got it: ", "抢购成功："),
        OrderSource::WaitingList => say("Your turn has come: ", "候补成功："),
        OrderSource::Raffle => say("You won the raffle: ", "恭喜中签："),
    };
    let call_off =
        sale.terms.rules.call_off.as_ref().filter(|_| order.reason.as_deref() == Some(CALLED_OFF));
    let (heading, lead) = match event {
        // The mail about the call-off says that too.
        Event::Refunded if call_off.is_some() => return None,
        Event::CalledOff | Event::Rejected if call_off.is_some() => (
            say("Called off: ", "活动已取消："),
            match order.has_receipt() {
                true => say(
                    "Your order is refunded, and your money will be returned to you.",
                    "您的订单已退款，款项将退还给您。",
                ),
                false => {
                    say("Your order is cancelled. You owe nothing.", "您的订单已取消，您无需付款。")
                }
            },
        ),
        Event::Exchanged => (
            say("Your order has been exchanged: ", "订单已换货："),
            say("It is now as below, for the same amount.", "换货后的订单如下，金额不变。"),
        ),
        Event::Shipped => {
            (say("On its way: ", "已发货："), say("Your order has been sent.", "您的订单已发出。"))
        }
        Event::Created if is_payable => (
            won,
            say(
                "It is reserved for you. Pay in time to keep it.",
                "商品已为您保留，请在截止时间前完成付款。",
            ),
        ),
        Event::Created if order.total.amount > 0 => {
            (won, say("It is yours, and it is paid for.", "商品已归您所有，订单已付款。"))
        }
        Event::Created => {
            (won, say("It is yours, and there is nothing to pay.", "商品已归您所有，无需付款。"))
        }
        Event::Paid => (
            say("Payment received: ", "付款成功："),
            say("Thank you. Your order is paid.", "感谢您的购买，订单已付款。"),
        ),
        Event::Expired => (
            say("Your order has expired: ", "订单已过期："),
            say(
                "It was not paid in time, so it is no longer reserved.",
                "订单未在截止时间前付款，商品不再为您保留。",
            ),
        ),
        Event::Rejected => (
            say("We could not complete your order for ", "订单未能完成："),
            say(
                "We are sorry: we accepted your order, but could not keep it. You owe nothing.",
                "很抱歉，您的订单已受理但未能保留，您无需付款。",
            ),
        ),
        Event::Refunded => (
            say("Your order is refunded: ", "订单已退款："),
            say(
                "Whatever you paid for it will be returned to you.",
                "您为此订单支付的款项将退还给您。",
            ),
        ),
        Event::PartlyRefunded => (
            say("A part of your order is refunded: ", "订单已部分退款："),
            say("The rest of your order stays as it is.", "订单的其余部分保持不变。"),
        ),
        _ => return None,
    };

    // The last release does not send it.
    let item = if order.item_name.is_empty() { &sale.item.name } else { &order.item_name };
    let mut facts = vec![
        (say("Order", "订单号"), order.id.to_string()),
        (say("Item", "商品"), item.to_owned()),
    ];
    if !order.variant_name.is_empty() {
        facts.push((say("Option", "规格"), order.variant_name.clone()));
    }
    facts.push((say("Quantity", "数量"), order.bought_quantity().to_string()));
    let labelled = |(label, value): (&str, String)| (label.to_owned(), value);
    let mut facts: Vec<_> =
        facts.into_iter().map(labelled).chain(amounts::lines(order, language)).collect();
    let mut tell =
        |label, value: Option<String>| facts.extend(value.map(|value| labelled((label, value))));
    let show = |amount| money::display(amount, &order.total.currency);
    let refund = order.bill().refunds.iter().find(|refund| refund.order_version == version);
    if let Some(refund) = refund {
        tell(say("Refund", "退款金额"), Some(show(refund.amount)));
        tell(
            say("Units taken back", "退回数量"),
            (refund.quantity > 0 && !refund.ends_order).then(|| refund.quantity.to_string()),
        );
        tell(say("Reason", "原因"), refund.reason.clone());
    }
    if order.status.is_live() {
        tell(say("Your share", "红包金额"), order.share.map(show));
        let (event, shipment) = (sale.terms.rules.event.as_ref(), order.bill().shipment.as_ref());
        tell(
            say("When", "时间"),
            event.map(|it| time::to_minute(it.starts_at_ms, &sale.terms.time_zone)),
        );
        tell(
            say("Where", "地点"),
            event.map(|it| it.venue.clone()).filter(|venue| !venue.is_empty()),
        );
        tell(
            say("Carrier", "承运商"),
            shipment.map(|it| it.carrier.clone()).filter(|name| !name.is_empty()),
        );
        tell(say("Tracking number", "运单号"), shipment.map(|it| it.tracking_number.clone()));
        for code in order.codes.iter().filter(|code| code.refunded_at_ms.is_none()) {
            tell(say("Code", "券码"), Some(code.text.clone()));
        }
        let address = order.details.as_ref().and_then(|details| details.address.as_ref());
        tell(say("Delivery to", "收货地址"), address.map(|address| address.lines().join(", ")));
    }
    let mut paragraphs: Vec<_> =
        call_off.map(|it| it.message.clone()).into_iter().chain([lead.to_owned()]).collect();
    if is_payable {
        let pay_by = order.pay_by_ms.map(|at_ms| time::to_local(at_ms, &sale.terms.time_zone));
        tell(say("Pay by", "付款截止"), pay_by);
        paragraphs.extend(settings.payment_instructions.clone());
    }
    let needs_details = order.status.is_live() && order.bill().needs_details;
    if needs_details {
        paragraphs
            .push(say("The shop needs a few details from you.", "请补充订单所需的信息。").into());
        let terms = sale.terms.rules.checkout.as_ref();
        if is_payable && terms.is_some_and(|terms| terms.charges_for_shipping()) {
            paragraphs.push(
                say(
                    "Shipping is added once you have given your address.",
                    "填写收货地址后将加收运费。",
                )
                .into(),
            );
        }
    }
    let label = match (needs_details, is_payable) {
        (true, _) => say("Complete your order", "完善订单"),
        (_, true) => say("Pay for your order", "去付款"),
        _ => say("See your order", "查看订单"),
    };

    let (keys, (sale_id, id)) = (&settings.order_keys, (order.sale_id.0, order.id.0));
    let page = |path| settings.public_url.as_ref().map(|base| format!("{base}{path}"));
    let has_tickets = order.status.is_live() && !order.codes.is_empty();
    let footer = [
        (
            say("Track the parcel", "查看物流"),
            order.bill().shipment.as_ref().and_then(|it| it.tracking_url.clone()),
        ),
        (
            say("Print the tickets", "打印门票"),
            has_tickets.then(|| page(keys.tickets_path(sale_id, id))).flatten(),
        ),
        (
            say("Receipt", "收据"),
            order.has_receipt().then(|| page(keys.receipt_path(sale_id, id))).flatten(),
        ),
    ];
    let path = settings.order_keys.order_path(order.sale_id.0, order.id.0);
    let link = settings.public_url.as_ref().map(|base| (label, format!("{base}{path}")));
    Some(Email {
        language: language.tag(),
        subject: format!("{heading}{item}"),
        paragraphs,
        facts,
        link,
        footer: footer.into_iter().filter_map(|(label, address)| Some((label, address?))).collect(),
        tickets: if has_tickets { tickets::of(sale, order) } else { Vec::new() },
        calendar: tickets::calendar(sale, order).filter(|_| order.status.is_live() && !is_payable),
        unsubscribe_url: None,
    })
}

/// It leaves out the account's name, with which a stranger could put words into our mail.
pub fn about_account(
    settings: &MailSettings,
    event: Event,
    locale: Option<&str>,
    token: &str,
) -> Email {
    let language = Language::of(locale);
    let say = |english, chinese| language.pick(english, chinese);
    let (subject, lead, path) = if event == Event::ResetPassword {
        let lead =
            say("You can choose a new password within an hour.", "您可以在一小时内设置新密码。");
        (say("Reset your password", "重置密码"), lead, links::RESET_PASSWORD_PATH)
    } else {
        let lead = say(
            "Please confirm within three days that this address is yours.",
            "请在三天内确认此邮箱属于您。",
        );
        (say("Confirm your address", "验证邮箱"), lead, links::VERIFY_EMAIL_PATH)
    };
    let unasked = say(
        "If you did not ask for this, you can ignore this mail.",
        "如非本人操作，请忽略此邮件。",
    );
    let link =
        settings.public_url.as_ref().map(|base| (subject, format!("{base}{path}?token={token}")));
    Email {
        language: language.tag(),
        subject: subject.to_owned(),
        paragraphs: vec![lead.to_owned(), unasked.to_owned()],
        facts: if link.is_some() {
            Vec::new()
        } else {
            vec![(say("Code", "验证码").to_owned(), token.to_owned())]
        },
        link,
        ..Email::default()
    }
}
