//! Tickets, and what the door makes of one.

use crate::{
    checkout::QuestionKind,
    names::named_enum,
    order::{Code, Order},
    rules::Rules,
    search::has_each_word,
};

named_enum!(Verdict {
    Valid => "valid",
    Used => "used",
    Refunded => "refunded",
});

pub fn verdict(order: &Order, code: &Code) -> Verdict {
    if code.refunded_at_ms.is_some() || !order.status.is_live() {
        Verdict::Refunded
    } else if code.redeemed_at_ms.is_some() {
        Verdict::Used
    } else {
        Verdict::Valid
    }
}

/// Whose ticket it is: by the sale's first text that is asked for each unit, or else by the address.
pub fn attendee<'a>(rules: &Rules, order: &'a Order, code: &Code) -> Option<&'a str> {
    let (details, unit) =
        (order.details.as_ref()?, order.codes.iter().position(|each| each.text == code.text)?);
    let mut questions = rules.checkout.iter().flat_map(|terms| &terms.questions);
    let asked = questions.find(|question| question.per_unit && question.kind == QuestionKind::Text);
    let answer = asked.and_then(|question| details.answers.get(&question.key)?.get(unit)?.as_str());
    answer
        .filter(|name| !name.is_empty())
        .or(details.address.as_ref().map(|address| &*address.name))
}

/// Whether each word is in the attendee's name, or the text is the buyer's whole e-mail.
pub fn is_found_by(text: &str, rules: &Rules, order: &Order, code: &Code) -> bool {
    let email = order.buyer.as_ref().and_then(|buyer| buyer.email.as_ref());
    has_each_word(attendee(rules, order, code).unwrap_or_default(), text)
        || email.is_some_and(|email| email.to_lowercase() == text.trim().to_lowercase())
}
