//! An email as a MIME message, in text and in HTML.

use askama::Template;
use mail_send::mail_builder::{MessageBuilder, headers::raw::Raw};
use seckill_platform::email::is_valid;

use super::{email::Email, sender::Sender};
use crate::{delivery::Notice, mailer::Mail};

#[derive(Template)]
#[template(path = "email.html")]
struct Html<'a> {
    email: &'a Email,
}

#[derive(Template)]
#[template(path = "email.txt")]
struct Text<'a> {
    email: &'a Email,
}

pub fn build(sender: &Sender, to: String, notice: &Notice, email: &Email) -> anyhow::Result<Mail> {
    anyhow::ensure!(is_valid(&to), "the buyer's address is not valid");
    let id = notice.message_id();
    let domain = sender.address.rsplit('@').next().unwrap_or_default();
    let message = match sender.name.as_str() {
        "" => MessageBuilder::new().from(sender.address.as_str()),
        name => MessageBuilder::new().from((name, sender.address.as_str())),
    };
    let content = message
        .to(to.as_str())
        .subject(email.subject.as_str())
        .message_id(format!("{id}@{domain}"))
        .date(notice.event_at_ms / 1000)
        .header("Auto-Submitted", Raw::new("auto-generated"))
        .text_body(Text { email }.render()?)
        .html_body(Html { email }.render()?)
        .write_to_vec()?;
    Ok(Mail { id, from: sender.address.clone(), to, content })
}
