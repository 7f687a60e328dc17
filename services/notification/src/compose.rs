//! The mail for an event.

use std::str::FromStr;

use askama::Template;
use chrono_tz::Tz;
use mail_send::mail_builder::{MessageBuilder, headers::raw::Raw};
use seckill_platform::{clock, email, money};
use seckill_proto::{Event, Order, Sale};

use crate::{mailer::Mail, store::Delivery};

/// Who mails come from: `shop@example.com` or `Shop <shop@example.com>`.
#[derive(Clone, Debug)]
pub struct Sender {
    name: String,
    address: String,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as `shop@example.com` or `Shop <shop@example.com>`")]
pub struct BadSender;

impl FromStr for Sender {
    type Err = BadSender;

    fn from_str(text: &str) -> Result<Self, BadSender> {
        let text = text.trim();
        let (name, address) =
            text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or(("", text));
        if !email::is_valid(address) || name.contains(char::is_control) {
            return Err(BadSender);
        }
        Ok(Self { name: name.trim().trim_matches('"').to_owned(), address: address.to_owned() })
    }
}

struct Letter {
    subject: String,
    lead: String,
    facts: Vec<(&'static str, String)>,
}

#[derive(Template)]
#[template(path = "letter.html")]
struct Html<'a> {
    letter: &'a Letter,
}

#[derive(Template)]
#[template(path = "letter.txt")]
struct Text<'a> {
    letter: &'a Letter,
}

/// `None` if the buyer has no address.
pub fn mail(
    sender: &Sender,
    delivery: &Delivery,
    sale: &Sale,
    order: &Order,
) -> anyhow::Result<Option<Mail>> {
    let address = order.buyer.as_ref().and_then(|buyer| buyer.email.clone());
    let Some(to) = address else { return Ok(None) };
    anyhow::ensure!(email::is_valid(&to), "the buyer's address is not valid");

    let letter = letter(delivery.event, sale, order);
    // The same on every attempt, so that a mailbox can drop a repeat.
    let id = format!("{}.{}.{}", delivery.sale_id, delivery.order_id, delivery.number);
    let domain = sender.address.rsplit('@').next().unwrap_or_default();
    let message = match sender.name.as_str() {
        "" => MessageBuilder::new().from(sender.address.as_str()),
        name => MessageBuilder::new().from((name, sender.address.as_str())),
    };
    let content = message
        .to(to.as_str())
        .subject(letter.subject.as_str())
        .message_id(format!("{id}@{domain}"))
        .date(delivery.created_at_ms / 1000)
        .header("Auto-Submitted", Raw::new("auto-generated"))
        .text_body(Text { letter: &letter }.render()?)
        .html_body(Html { letter: &letter }.render()?)
        .write_to_vec()?;
    Ok(Some(Mail { id, from: sender.address.clone(), to, content }))
}

fn letter(event: Event, sale: &Sale, order: &Order) -> Letter {
    let item = sale.item.as_ref().map_or("", |item| item.name.as_str());
    let zone = sale.terms.as_ref().and_then(|terms| terms.time_zone.parse().ok());
    let zone: Tz = zone.unwrap_or(Tz::UTC);

    let mut facts = vec![("Order", order.id.to_string()), ("Item", item.to_owned())];
    let variant = sale.variants.iter().find(|variant| variant.id == order.variant_id);
    if let Some(variant) = variant.filter(|variant| !variant.name.is_empty()) {
        facts.push(("Option", variant.name.clone()));
    }
    facts.push(("Quantity", order.quantity.to_string()));
    facts.push(("Total", money::display(order.amount, &order.currency)));

    let (subject, lead) = match (event, order.pay_by_ms) {
        (Event::Rejected, _) => (
            format!("We could not complete your order for {item}"),
            "We are sorry: we accepted your order, but could not keep it. You owe nothing.",
        ),
        (_, Some(pay_by_ms)) => {
            let local = clock::to_datetime(pay_by_ms).with_timezone(&zone);
            facts.push(("Pay by", format!("{} ({zone})", local.format("%Y-%m-%d %H:%M:%S"))));
            (format!("You got it: {item}"), "It is reserved for you. Pay in time to keep it.")
        }
        (_, None) => (format!("You got it: {item}"), "It is yours, and there is nothing to pay."),
    };
    Letter { subject, lead: lead.to_owned(), facts }
}
