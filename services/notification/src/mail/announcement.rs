//! What a message, a reminder or a call-off says to somebody who need not have an order.

use seckill_domain::{Announcement, AnnouncementKind, Audience, Sale};
use seckill_platform::clock;
use seckill_text::language::Language;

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
    let say = |id| language.say(id);
    let say_of_item = |id| language.say_with(id, &[("item", item)]);
    let mut facts = vec![(say("sale").to_owned(), item.clone())];
    let (subject, text) = match it.kind {
        AnnouncementKind::Message if it.test_to.is_some() => {
            (language.say_with("subject-test", &[("subject", &it.subject)]), it.text.as_str())
        }
        AnnouncementKind::Message => (it.subject.clone(), it.text.as_str()),
        AnnouncementKind::CallOff => {
            let call_off = terms.rules.call_off.as_ref().filter(|_| terms.send_mail)?;
            (say_of_item("subject-called-off"), call_off.message.as_str())
        }
        AnnouncementKind::Reminder if clock::now_ms() >= terms.ends_at_ms => return None,
        AnnouncementKind::Reminder => {
            facts.push((
                say("starts").into(),
                language.minute(terms.starts_at_ms, &terms.time_zone),
            ));
            let text = say("asked-reminded");
            (say_of_item("subject-starting-soon"), text)
        }
    };
    let page = |path| settings.public_url.as_ref().map(|base| format!("{base}{path}"));
    let unsubscribe_url = page(settings.order_keys.unsubscribe_path(sale.id.0, recipient_id))
        .filter(|_| it.audience == Audience::Reminders);
    Some(Email {
        language: language.tag(),
        subject,
        photo_url: sale.picture().map(Into::into),
        paragraphs: text
            .replace("\r\n", "\n")
            .split("\n\n")
            .map(|part| part.trim().to_owned())
            .filter(|part| !part.is_empty())
            .collect(),
        facts,
        link: page(format!("/sales/{}", sale.id)).map(|address| (say("go-to-the-sale"), address)),
        footer: Vec::from_iter(
            unsubscribe_url.clone().map(|address| (say("unsubscribe"), address)),
        ),
        unsubscribe_url,
        ..Email::default()
    })
}
