//! Whether a buyer's details are what the sale asks for.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    checkout::{CheckoutTerms, Question, QuestionKind, is_country},
    details::{CheckedDetails, Details, PostalAddress},
    refusal::Refusal,
    require::{require, require_filled_line, require_line},
};

const MAX_ADDRESS_LINE_CHARS: usize = 200;
const MAX_ANSWER_CHARS: usize = 500;
const MAX_ANSWERS_BYTES: usize = 32 * 1024;
const PHONE_DIGITS: std::ops::RangeInclusive<usize> = 5..=20;
/// Countries that have no postal codes, or whose people seldom know theirs.
const WITHOUT_POSTAL_CODE: &str = "AE AG AO AW BF BI BJ BO BQ BS BW BZ CD CF CG CI CK CM CN CW DJ \
    DM ER FJ GA GD GH GM GQ GY HK IE JM KI KM KP LY ML MO MR NR NU PA QA RW SB SC SL SO SR SS ST SX \
    SY TD TG TK TL TO TV UG VU YE ZW";

/// A refusal starts with the path of the field, such as `address.city` or `answers.name[1]`.
pub fn check_details(
    terms: &CheckoutTerms,
    quantity: i64,
    typed: Details,
) -> Result<CheckedDetails, Refusal> {
    let mut checked = CheckedDetails::default();
    if terms.address {
        let address = typed.address.ok_or(Refusal::invalid("address: must not be empty"))?;
        let (address, price) =
            check_address(terms, address).map_err(|why| why.within("address."))?;
        (checked.details.address, checked.shipping_amount) = (Some(address), price);
    } else {
        require(typed.address.is_none(), || "address: this sale does not ask for one".into())?;
    }
    checked.details.answers = check_answers(&terms.questions, quantity, typed.answers)?;
    require(!terms.terms || typed.terms_accepted_at_ms.is_some(), || {
        "accept_terms: must be ticked".into()
    })?;
    checked.details.terms_accepted_at_ms = typed.terms_accepted_at_ms.filter(|_| terms.terms);
    Ok(checked)
}

fn check_address(
    terms: &CheckoutTerms,
    mut address: PostalAddress,
) -> Result<(PostalAddress, i64), Refusal> {
    address.country = address.country.trim().to_ascii_uppercase();
    let PostalAddress { name, line1, line2, postal_code, city, region, country, phone } =
        &mut address;
    let has_postal_codes = !WITHOUT_POSTAL_CODE.split(' ').any(|code| code == country);
    for (field, text, is_required) in [
        ("name", name, true),
        ("country", country, true),
        ("line1", line1, true),
        ("line2", line2, false),
        ("postal_code", postal_code, has_postal_codes),
        ("city", city, true),
        ("region", region, false),
        ("phone", phone, false),
    ] {
        *text = text.trim().to_owned();
        let check = if is_required { require_filled_line } else { require_line };
        check(field, text, MAX_ADDRESS_LINE_CHARS)?;
    }
    let digits = address.phone.chars().filter(|each| each.is_numeric()).count();
    require(address.phone.is_empty() || PHONE_DIGITS.contains(&digits), || {
        "phone: is not a phone number".into()
    })?;
    require(is_country(&address.country), || {
        "country: must be an ISO 3166 code, such as DE or GB".into()
    })?;
    let unserved =
        || Refusal::invalid(format!("country: the shop does not deliver to {}", address.country));
    let price = terms.shipping_to(&address.country).ok_or_else(unserved)?;
    Ok((address, price))
}

fn check_answers(
    questions: &[Question],
    quantity: i64,
    mut typed: BTreeMap<String, Value>,
) -> Result<BTreeMap<String, Value>, Refusal> {
    let mut answers = BTreeMap::new();
    for question in questions {
        let field = format!("answers.{}", question.key);
        let answer = match typed.remove(&question.key).unwrap_or_default() {
            Value::Null if !question.required => continue,
            Value::Array(list) if question.per_unit && list.len() as i64 == quantity => {
                let each = list.into_iter().enumerate();
                each.map(|(unit, one)| check_answer(question, &format!("{field}[{unit}]"), one))
                    .collect::<Result<_, _>>()?
            }
            _ if question.per_unit => {
                let detail = format!("{field}: must be a list of {quantity}, one for each unit");
                return Err(Refusal::invalid(detail));
            }
            one => check_answer(question, &field, one)?,
        };
        if answer != "" {
            answers.insert(question.key.clone(), answer);
        }
    }
    if let Some((key, _)) = typed.pop_first() {
        return Err(Refusal::invalid(format!("answers: this sale has no question {key:?}")));
    }
    let bytes: usize = answers.values().map(|answer| answer.to_string().len()).sum();
    require(bytes <= MAX_ANSWERS_BYTES, || {
        format!("answers: together they must have at most {MAX_ANSWERS_BYTES} bytes")
    })?;
    Ok(answers)
}

fn check_answer(question: &Question, field: &str, answer: Value) -> Result<Value, Refusal> {
    if question.kind == QuestionKind::Checkbox {
        require(answer.is_null() || answer.is_boolean(), || {
            format!("{field}: must be true or false")
        })?;
        require(answer == true || !question.required, || format!("{field}: must be ticked"))?;
        return Ok((answer == true).into());
    }
    require(answer.is_null() || answer.is_string(), || format!("{field}: must be a text"))?;
    let text = answer.as_str().unwrap_or_default().trim();
    let check = if question.required { require_filled_line } else { require_line };
    check(field, text, MAX_ANSWER_CHARS)?;
    let is_free = question.kind == QuestionKind::Text || text.is_empty();
    require(is_free || question.choices.iter().any(|choice| choice == text), || {
        format!("{field}: must be one of {}", question.choices.join(", "))
    })?;
    Ok(text.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::samples::{ticket_checkout, ticket_details};

    fn address(details: &mut Details) -> &mut PostalAddress {
        details.address.as_mut().unwrap()
    }

    fn answer(details: &mut Details, key: &str, value: Value) {
        details.answers.insert(key.into(), value);
    }

    #[test]
    fn each_mistake_is_refused_at_its_field() {
        type Mistake = fn(&mut Details);
        let mistakes: [(&str, Mistake); 16] = [
            ("address: must", |it| it.address = None),
            ("address.name: must not be empty", |it| address(it).name = " ".into()),
            ("address.line1: must be one line", |it| address(it).line1 = "a\r\nBcc: b".into()),
            ("address.city: must have at most", |it| address(it).city = "x".repeat(201)),
            ("address.postal_code: must not", |it| address(it).postal_code.clear()),
            ("address.phone", |it| address(it).phone = "none".into()),
            ("address.country: must be an ISO", |it| address(it).country = "Germany".into()),
            ("address.country: the shop does not", |it| address(it).country = "FR".into()),
            ("answers.holder: must be a list of 2", |it| answer(it, "holder", json!(["Ann"]))),
            ("answers.holder: must be a list", |it| _ = it.answers.remove("holder")),
            ("answers.holder[1]: must not", |it| answer(it, "holder", json!(["Ann", ""]))),
            ("answers.holder[0]: must be a text", |it| answer(it, "holder", json!([1, 2]))),
            ("answers.meal: must be one of", |it| answer(it, "meal", json!("Cake"))),
            ("answers.adult: must be ticked", |it| answer(it, "adult", json!(false))),
            ("answers: this sale has no", |it| answer(it, "other", json!("x"))),
            ("accept_terms", |it| it.terms_accepted_at_ms = None),
        ];
        for (start, spoil) in mistakes {
            let mut details = ticket_details();
            spoil(&mut details);
            let refusal = check_details(&ticket_checkout(), 2, details).unwrap_err().to_string();
            assert!(refusal.starts_with(start), "{start}: {refusal}");
        }
    }

    #[test]
    fn details_as_people_type_them_equal_clean_ones() {
        let mut typed = ticket_details();
        (address(&mut typed).country, address(&mut typed).city) = (" de".into(), "Köln\n".into());
        answer(&mut typed, "holder", json!([" Ann", "Bo\u{a0}"]));
        answer(&mut typed, "meal", json!(""));
        let checked = CheckedDetails { details: ticket_details(), shipping_amount: 490 };
        assert_eq!(check_details(&ticket_checkout(), 2, typed), Ok(checked));
    }

    #[test]
    fn a_star_serves_every_other_country_and_some_have_no_postal_code() {
        let (mut terms, mut typed) = (ticket_checkout(), ticket_details());
        terms.shipping[1].countries.insert(0, "*".into());
        (address(&mut typed).country, address(&mut typed).postal_code) = ("HK".into(), "".into());
        assert_eq!(check_details(&terms, 2, typed).unwrap().shipping_amount, 1_500);
        assert_eq!(terms.shipping_to("AT"), Some(490));
    }
}
