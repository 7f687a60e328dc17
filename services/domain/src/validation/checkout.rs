//! What makes a sale's checkout valid.

use std::collections::HashSet;

use crate::{
    checkout::{CheckoutTerms, ELSEWHERE, Question, QuestionKind, is_country},
    limits::MAX_PRICE,
    refusal::Refusal,
    require::{require, require_filled_line, require_in},
    sale::Terms,
    tax::Tax,
};

const MAX_QUESTIONS: usize = 20;
const MAX_KEY_BYTES: usize = 40;
const MAX_LABEL_CHARS: usize = 200;
const MAX_CHOICES: usize = 50;
const MAX_CHOICE_CHARS: usize = 100;
/// The form has a field for each.
const MAX_UNITS_ASKED_ABOUT: i64 = 100;

pub(super) fn tidy_checkout(mut checkout: CheckoutTerms) -> Option<CheckoutTerms> {
    checkout.address |= !checkout.shipping.is_empty();
    for code in checkout.shipping.iter_mut().flat_map(|rate| &mut rate.countries) {
        *code = code.trim().to_ascii_uppercase();
    }
    for choice in checkout.questions.iter_mut().flat_map(|question| &mut question.choices) {
        *choice = choice.trim().to_owned();
    }
    Some(checkout).filter(|checkout| *checkout != CheckoutTerms::default())
}

pub(super) fn check_checkout(checkout: &CheckoutTerms, terms: &Terms) -> Result<(), Refusal> {
    require_in("tax", checkout.tax.unwrap_or_default().ppm, 0..=Tax::MAX_PPM)?;
    require(!(terms.rules.is_red_packet() && checkout.charges_for_shipping()), || {
        "shipping: a red packet is free, so it cannot charge for shipping".into()
    })?;
    let mut served = HashSet::new();
    for (index, rate) in checkout.shipping.iter().enumerate() {
        require_in(&format!("shipping[{index}].price"), rate.price, 0..=MAX_PRICE)?;
        let field = format!("shipping[{index}].countries");
        require(!rate.countries.is_empty(), || format!("{field}: name at least one"))?;
        for code in &rate.countries {
            require(code == ELSEWHERE || is_country(code), || {
                format!(
                    "{field}: {code:?} is not an ISO 3166 code such as DE or GB, nor * for all others"
                )
            })?;
            require(served.insert(code), || format!("{field}: {code} is named twice"))?;
        }
    }
    require(checkout.questions.len() <= MAX_QUESTIONS, || {
        format!("questions: a sale has at most {MAX_QUESTIONS}")
    })?;
    let mut keys = HashSet::new();
    for (index, question) in checkout.questions.iter().enumerate() {
        let is_new = require(keys.insert(&question.key), || "key: another question has it".into());
        is_new
            .and_then(|()| check_question(question, terms.max_quantity))
            .map_err(|refusal| refusal.within(&format!("questions[{index}].")))?;
    }
    Ok(())
}

fn check_question(question: &Question, max_quantity: i64) -> Result<(), Refusal> {
    let Question { key, label, kind, choices, per_unit, .. } = question;
    let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    require(is_plain && (1..=MAX_KEY_BYTES).contains(&key.len()), || {
        format!("key: must have 1 to {MAX_KEY_BYTES} letters, digits, - or _")
    })?;
    require_filled_line("label", label, MAX_LABEL_CHARS)?;
    require(!per_unit || max_quantity <= MAX_UNITS_ASKED_ABOUT, || {
        format!("per_unit: max_quantity must then be at most {MAX_UNITS_ASKED_ABOUT}")
    })?;
    if *kind != QuestionKind::Choice {
        return require(choices.is_empty(), || "choices: only the kind `choice` has them".into());
    }
    require((1..=MAX_CHOICES).contains(&choices.len()), || {
        format!("choices: give from 1 to {MAX_CHOICES}")
    })?;
    choices.iter().try_for_each(|choice| require_filled_line("choices", choice, MAX_CHOICE_CHARS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{checkout::ShippingRate, samples::ticket_checkout};

    #[test]
    fn a_mistake_is_named_by_its_field() {
        type Mistake = fn(&mut CheckoutTerms);
        let mistakes: [(&str, Mistake); 9] = [
            ("shipping[0].countries: \"UK\"", |it| it.shipping[0].countries.push("UK".into())),
            ("shipping[1].countries: DE", |it| it.shipping[1].countries.push("DE".into())),
            ("shipping[2].countries", |it| it.shipping.push(ShippingRate::default())),
            ("shipping[0].price", |it| it.shipping[0].price = -1),
            ("questions[1].key: another", |it| it.questions[1].key = "holder".into()),
            ("questions[0].key: must", |it| it.questions[0].key = "a.b".into()),
            ("questions[0].label", |it| it.questions[0].label = " ".into()),
            ("questions[0].choices: only", |it| it.questions[0].choices.push("S".into())),
            ("questions[1].choices: give", |it| it.questions[1].choices.clear()),
        ];
        assert_eq!(check_checkout(&ticket_checkout(), &Terms::default()), Ok(()));
        for (start, spoil) in mistakes {
            let mut checkout = ticket_checkout();
            spoil(&mut checkout);
            let refusal = check_checkout(&checkout, &Terms::default()).unwrap_err().to_string();
            assert!(refusal.starts_with(start), "{refusal}");
        }
    }

    #[test]
    fn shipping_asks_for_an_address_and_an_empty_checkout_is_none() {
        let shipping = vec![ShippingRate { countries: vec![" de".into()], price: 0 }];
        let tidy = tidy_checkout(CheckoutTerms { shipping, ..Default::default() }).unwrap();
        assert!(tidy.address && tidy.shipping_to("DE") == Some(0));
        assert_eq!(tidy_checkout(CheckoutTerms::default()), None);
    }
}
