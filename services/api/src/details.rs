//! What a winner gives.

use std::collections::BTreeMap;

use seckill_domain::{Details, PostalAddress};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// It replaces all details that were given before.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OrderDetails {
    pub address: Option<PostalAddressView>,
    /// By the question's key: a text, or true or false for a checkbox. A `per_unit` question takes a
    /// list with one for each unit.
    #[schema(value_type = Object)]
    pub answers: BTreeMap<String, Value>,
    pub accept_terms: bool,
}

/// `name`, `line1`, `city` and `country` are required, and `postal_code` where the country uses one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = PostalAddress)]
pub struct PostalAddressView {
    pub name: Option<String>,
    pub line1: Option<String>,
    pub line2: Option<String>,
    pub postal_code: Option<String>,
    pub city: Option<String>,
    pub region: Option<String>,
    /// An ISO 3166 code.
    #[schema(example = "DE")]
    pub country: Option<String>,
    pub phone: Option<String>,
}

impl OrderDetails {
    pub fn typed_at(self, now_ms: i64) -> Details {
        let terms_accepted_at_ms = self.accept_terms.then_some(now_ms);
        Details {
            address: self.address.map(Into::into),
            answers: self.answers,
            terms_accepted_at_ms,
        }
    }
}

impl From<PostalAddressView> for PostalAddress {
    fn from(view: PostalAddressView) -> Self {
        let PostalAddressView { name, line1, line2, postal_code, city, region, country, phone } =
            view;
        let [name, line1, line2, postal_code, city, region, country, phone] =
            [name, line1, line2, postal_code, city, region, country, phone]
                .map(Option::unwrap_or_default);
        Self { name, line1, line2, postal_code, city, region, country, phone }
    }
}

impl From<PostalAddress> for PostalAddressView {
    fn from(address: PostalAddress) -> Self {
        let PostalAddress { name, line1, line2, postal_code, city, region, country, phone } =
            address;
        let [name, line1, line2, postal_code, city, region, country, phone] =
            [name, line1, line2, postal_code, city, region, country, phone]
                .map(|text| Some(text).filter(|text| !text.is_empty()));
        Self { name, line1, line2, postal_code, city, region, country, phone }
    }
}
