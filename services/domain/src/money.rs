//! An amount with its currency.

use iso_currency::{Currency, IntoEnumIterator};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Money {
    /// In the currency's minor unit.
    pub amount: i64,
    /// An ISO 4217 code.
    pub currency: String,
}

impl Money {
    pub fn new(amount: i64, currency: impl Into<String>) -> Self {
        Self { amount, currency: currency.into() }
    }

    /// Checkouts write the code in either case.
    pub fn has_currency_of(&self, other: &Self) -> bool {
        self.currency.eq_ignore_ascii_case(&other.currency)
    }
}

fn decimals_of(currency: Currency) -> u32 {
    currency.exponent().map_or(0, u32::from)
}

/// How many decimals an ISO 4217 currency has, or `None` for an unknown code.
pub fn decimals(currency: &str) -> Option<u32> {
    Currency::from_code(currency).map(decimals_of)
}

/// Every code, with its decimals.
pub fn currencies() -> impl Iterator<Item = (&'static str, u32)> {
    Currency::iter().map(|each| (each.code(), decimals_of(each)))
}
