//! A buyer's address, answers and consent.

use std::collections::BTreeMap;

use serde_json::Value;

/// All of it is personal, and goes when the buyer is erased.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    pub address: Option<PostalAddress>,
    /// By the question's key: a text, a truth value, or a list with one of them for each unit.
    pub answers: BTreeMap<String, Value>,
    pub terms_accepted_at_ms: Option<i64>,
}

/// A part that was not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PostalAddress {
    pub name: String,
    pub line1: String,
    pub line2: String,
    pub postal_code: String,
    pub city: String,
    pub region: String,
    pub country: String,
    pub phone: String,
}

impl PostalAddress {
    /// As on a parcel, without the phone.
    pub fn lines(&self) -> Vec<String> {
        let Self { name, line1, line2, postal_code, city, region, country, .. } = self;
        let town = format!("{postal_code} {city}");
        let lines = [name, line1, line2, town.trim(), region, country];
        lines.into_iter().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckedDetails {
    pub details: Details,
    /// What the sale charges today for the address's country.
    pub shipping_amount: i64,
}
