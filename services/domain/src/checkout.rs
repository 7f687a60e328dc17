//! What a sale asks of its winners, and what it charges them beside the goods.

use crate::{names::named_enum, tax::Tax};

/// In a rate's countries, it stands for all that no other rate names.
pub const ELSEWHERE: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckoutTerms {
    pub address: bool,
    /// Without any, every country is served for nothing.
    pub shipping: Vec<ShippingRate>,
    pub tax: Option<Tax>,
    pub questions: Vec<Question>,
    /// Whether the buyer must accept the shop's terms.
    pub terms: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShippingRate {
    pub countries: Vec<String>,
    /// For the whole order.
    pub price: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    pub key: String,
    pub label: String,
    pub kind: QuestionKind,
    /// A checkbox must then be ticked.
    pub required: bool,
    pub per_unit: bool,
    pub choices: Vec<String>,
}

named_enum!(#[derive(Default)] QuestionKind {
    #[default]
    Text => "text",
    Choice => "choice",
    Checkbox => "checkbox",
});

impl CheckoutTerms {
    /// Whether nobody can pay before giving details.
    pub fn requires_details(&self) -> bool {
        self.address || self.terms || self.questions.iter().any(|question| question.required)
    }

    pub fn charges_for_shipping(&self) -> bool {
        self.shipping.iter().any(|rate| rate.price > 0)
    }

    /// `None` for a country that is not served.
    pub fn shipping_to(&self, country: &str) -> Option<i64> {
        let price = |code| {
            let has_code = |rate: &&ShippingRate| rate.countries.iter().any(|each| each == code);
            self.shipping.iter().find(has_code).map(|rate| rate.price)
        };
        price(country).or_else(|| price(ELSEWHERE)).or(self.shipping.is_empty().then_some(0))
    }
}

/// By ISO 3166-1, and Kosovo, whose code is in general use.
pub fn is_country(code: &str) -> bool {
    code == "XK" || (code.len() == 2 && code.parse::<iso_currency::Country>().is_ok())
}

pub fn countries() -> impl Iterator<Item = String> {
    let pairs = ('A'..='Z').flat_map(|first| ('A'..='Z').map(move |last| format!("{first}{last}")));
    pairs.filter(|code| is_country(code))
}
