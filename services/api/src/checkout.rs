//! What a sale asks of its winners.

use seckill_domain::{CheckoutTerms, Question, QuestionKind, ShippingRate, Tax};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;
use utoipa::ToSchema;

/// What a winner gives and pays beside the price. Each part is optional.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = CheckoutTerms)]
pub struct CheckoutView {
    /// Whether a delivery address is required. With `shipping`, it always is.
    pub address: bool,
    /// Without any, every country is served for nothing.
    pub shipping: Vec<ShippingView>,
    pub tax: Option<TaxView>,
    pub questions: Vec<QuestionView>,
    /// Whether the buyer must accept the shop's terms.
    pub terms: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ShippingRate)]
pub struct ShippingView {
    /// ISO 3166 codes, or `*` for all that no other rate names.
    #[schema(example = json!(["DE", "AT"]))]
    pub countries: Vec<String>,
    /// For the whole order.
    pub price: i64,
}

/// On goods and shipping alike.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Tax)]
pub struct TaxView {
    /// From 0 to 100, with up to four decimals.
    #[serde(
        rename = "percent",
        serialize_with = "write_percent",
        deserialize_with = "read_percent"
    )]
    #[schema(value_type = String, example = "19")]
    pub ppm: i64,
    /// Whether prices contain it. Otherwise it is added.
    pub included: bool,
}

fn write_percent<S: Serializer>(ppm: &i64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&Tax { ppm: *ppm, included: false }.percent())
}

fn read_percent<'de, D: Deserializer<'de>>(field: D) -> Result<i64, D::Error> {
    let given = Value::deserialize(field)?;
    let tax = Tax::parse(&given.as_str().map_or_else(|| given.to_string(), Into::into), false);
    tax.map(|tax| tax.ppm)
        .ok_or_else(|| Error::custom("write it from 0 to 100, like \"19\" or \"8.875\""))
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Question)]
pub struct QuestionView {
    /// Its name in an order's `answers`: letters, digits, `-` and `_`.
    pub key: String,
    pub label: String,
    #[serde(default)]
    pub kind: QuestionKindView,
    /// A checkbox must then be ticked.
    #[serde(default)]
    pub required: bool,
    /// Whether it is asked once for each unit.
    #[serde(default)]
    pub per_unit: bool,
    #[serde(default)]
    pub choices: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = QuestionKind)]
pub enum QuestionKindView {
    #[default]
    Text,
    Choice,
    Checkbox,
}

impl From<Tax> for TaxView {
    fn from(Tax { ppm, included }: Tax) -> Self {
        Self { ppm, included }
    }
}

impl From<CheckoutView> for CheckoutTerms {
    fn from(CheckoutView { address, shipping, tax, questions, terms }: CheckoutView) -> Self {
        let question = |QuestionView { key, label, kind, required, per_unit, choices }| {
            let kind = match kind {
                QuestionKindView::Text => QuestionKind::Text,
                QuestionKindView::Choice => QuestionKind::Choice,
                QuestionKindView::Checkbox => QuestionKind::Checkbox,
            };
            Question { key, label, kind, required, per_unit, choices }
        };
        let rate = |ShippingView { countries, price }| ShippingRate { countries, price };
        Self {
            address,
            shipping: shipping.into_iter().map(rate).collect(),
            tax: tax.map(|TaxView { ppm, included }| Tax { ppm, included }),
            questions: questions.into_iter().map(question).collect(),
            terms,
        }
    }
}

impl From<CheckoutTerms> for CheckoutView {
    fn from(CheckoutTerms { address, shipping, tax, questions, terms }: CheckoutTerms) -> Self {
        let question = |Question { key, label, kind, required, per_unit, choices }| {
            let kind = match kind {
                QuestionKind::Text => QuestionKindView::Text,
                QuestionKind::Choice => QuestionKindView::Choice,
                QuestionKind::Checkbox => QuestionKindView::Checkbox,
            };
            QuestionView { key, label, kind, required, per_unit, choices }
        };
        let rate = |ShippingRate { countries, price }| ShippingView { countries, price };
        Self {
            address,
            shipping: shipping.into_iter().map(rate).collect(),
            tax: tax.map(Into::into),
            questions: questions.into_iter().map(question).collect(),
            terms,
        }
    }
}
