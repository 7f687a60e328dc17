//! What a message, a reminder or a call-off says to somebody who need not have an order.

use seckill_domain::{Announcement, AnnouncementKind, Audience, Sale};
use seckill_platform::clock;
use seckill_text::{language::Language, time};

use super::{email::Email, settings::MailSettings};

/// `None` if there is nothing true left to say.
pub fn write(
    settings: &MailSettings,
    sale: &Sale,
    it: &Announcement,
    recipient_id: i64,
    locale: Option<&str>,
) -> Option<Email> {
    let (language, item, terms) = (Language::of(locale), &sale.item.name, &sale.terms);
    let say = |english, chinese| language.pick(english, chinese);
    let mut facts = vec![(say("Sale", "活动").to_owned(), item.clone())];
    let (subject, text) = match it.kind {
        AnnouncementKind::Message if it.test_to.is_some() => {
            (format!("[Test] {}", it.subject), it.text.as_str())
        }
        AnnouncementKind::Message => (it.subject.clone(), it.text.as_str()),
        AnnouncementKind::CallOff => {
            let call_off = terms.rules.call_off.as_ref().filter(|_| terms.send_mail)?;
            (format!("{}{item}", say("Called off: ", "活动已取消：")), call_off.message.as_str())
        }
        AnnouncementKind::Reminder if clock::now_ms() >= terms.ends_at_ms => return None,
        AnnouncementKind::Reminder => {
            facts.push((
                say("Starts", "开始时间").into(),
                time::to_minute(terms.starts_at_ms, &terms.time_zone),
            ));
            let text = say(
                "You have asked to be reminded. Sign in before the start, so that you are ready.",
                "您预约了开售提醒。请在开售前登录，做好准备。",
            );
            (format!("{}{item}", say("Starting soon: ", "即将开售：")), text)
        }
    };
    let page = |path| settings.public_url.as_ref().map(|base| format!("{base}{path}"));
    let unsubscribe_url = page(settings.order_keys.unsubscribe_path(sale.id.0, recipient_id))
        .filter(|_| it.audience == Audience::Reminders);
    Some(Email {
        language: language.tag(),
        subject,
        paragraphs: text
            .replace("\r\n", "\n")
            .split("\n\n")
            .map(|part| part.trim().to_owned())
            .filter(|part| !part.is_empty())
            .collect(),
        facts,
        link: page(format!("/sales/{}", sale.id))
            .map(|address| (say("Go to the sale", "查看活动"), address)),
        footer: Vec::from_iter(
            unsubscribe_url.clone().map(|address| (say("Unsubscribe", "退订"), address)),
        ),
        unsubscribe_url,
        ..Email::default()
    })
}
