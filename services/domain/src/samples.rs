//! Sales for the tests of the buyer's rules.

use crate::{Refusal, Rules, Sale, SaleSnapshot, Terms, Variant, VariantId};

pub const BEFORE: i64 = 99;
pub const DURING: i64 = 100;
pub const AFTER: i64 = 200;
pub const PLENTY: VariantId = VariantId(1);
pub const GONE: VariantId = VariantId(2);

/// Five units of one variant and none of another, at 7 each and up to 2 for a buyer.
pub fn sale(rules: Rules, change: impl FnOnce(&mut Sale)) -> SaleSnapshot {
    let variant = |id, available| Variant { id, price: 7, available, ..Variant::default() };
    let terms = Terms {
        starts_at_ms: DURING,
        ends_at_ms: AFTER,
        max_quantity: 2,
        rules,
        ..Terms::default()
    };
    let mut sale =
        Sale { terms, variants: vec![variant(PLENTY, 5), variant(GONE, 0)], ..Sale::default() };
    change(&mut sale);
    sale.into()
}

pub fn with_rules(rules: Rules) -> SaleSnapshot {
    sale(rules, |_| {})
}

pub fn plain() -> SaleSnapshot {
    with_rules(Rules::default())
}

pub fn code<T>(result: Result<T, Refusal>) -> String {
    result.map_or_else(|refusal| refusal.code().to_owned(), |_| "ok".to_owned())
}

/// Asks for everything: a name for each unit, a meal that may be left out, and a tick.
pub fn ticket_checkout() -> crate::CheckoutTerms {
    use crate::{CheckoutTerms, Question, QuestionKind, ShippingRate, Tax};
    let texts = |list: &str| list.split_whitespace().map(String::from).collect();
    let question = |key: &str, kind, required| Question {
        key: key.into(),
        label: key.into(),
        kind,
        required,
        ..Question::default()
    };
    CheckoutTerms {
        address: true,
        shipping: vec![
            ShippingRate { countries: texts("DE AT"), price: 490 },
            ShippingRate { countries: texts("CH"), price: 1_500 },
        ],
        tax: Tax::parse("19", true),
        questions: vec![
            Question { per_unit: true, ..question("holder", QuestionKind::Text, true) },
            Question {
                choices: texts("Fish Vegan"),
                ..question("meal", QuestionKind::Choice, false)
            },
            question("adult", QuestionKind::Checkbox, true),
        ],
        terms: true,
    }
}

/// For two units.
pub fn ticket_details() -> crate::Details {
    let address = crate::PostalAddress {
        name: "Ann Lee".into(),
        line1: "Ring 1".into(),
        postal_code: "50667".into(),
        city: "Köln".into(),
        country: "DE".into(),
        ..Default::default()
    };
    let answers =
        [("holder".into(), serde_json::json!(["Ann", "Bo"])), ("adult".into(), true.into())];
    crate::Details {
        address: Some(address),
        answers: answers.into(),
        terms_accepted_at_ms: Some(1),
    }
}
