//! A letter as a MIME message, in text and in HTML.

use std::str::FromStr;

use askama::Template;
use mail_send::mail_builder::{MessageBuilder, headers::raw::Raw};
use seckill_platform::email;
use seckill_proto::Delivery;

use super::letters::Letter;
use crate::{carrier::message_id, mailer::Mail};

/// Who mails come from: `shop@example.com` or `Shop <shop@example.com>`.
#[derive(Clone, Debug)]
pub struct Sender {
    name: String,
    address: String,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as `shop@example.com` or `Shop <shop@example.com>`")]
pub struct BadSender;

impl Sender {
    pub fn address(&self) -> &str {
        &self.address
    }
}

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

pub fn build(
    sender: &Sender,
    to: String,
    delivery: &Delivery,
    letter: &Letter,
) -> anyhow::Result<Mail> {
    anyhow::ensure!(email::is_valid(&to), "the buyer's address is not valid");
    let id = message_id(delivery);
    let domain = sender.address.rsplit('@').next().unwrap_or_default();
    let message = match sender.name.as_str() {
        "" => MessageBuilder::new().from(sender.address.as_str()),
        name => MessageBuilder::new().from((name, sender.address.as_str())),
    };
    let content = message
        .to(to.as_str())
        .subject(letter.subject.as_str())
        .message_id(format!("{id}@{domain}"))
        .date(delivery.event_at_ms / 1000)
        .header("Auto-Submitted", Raw::new("auto-generated"))
        .text_body(Text { letter }.render()?)
        .html_body(Html { letter }.render()?)
        .write_to_vec()?;
    Ok(Mail { id, from: sender.address.clone(), to, content })
}
