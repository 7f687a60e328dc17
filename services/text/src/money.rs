//! Amounts are integers in a currency's minor unit; people read and write them with decimals.

pub use seckill_domain::money::{currencies, decimals};

/// `1999` in `USD` is `19.99`.
pub fn to_decimal(amount: i64, currency: &str) -> String {
    let decimals = decimals(currency).unwrap_or(0);
    if decimals == 0 {
        return amount.to_string();
    }
    let sign = if amount < 0 { "-" } else { "" };
    let (minor, unit) = (amount.unsigned_abs(), 10_u64.pow(decimals));
    format!("{sign}{}.{:0width$}", minor / unit, minor % unit, width = decimals as usize)
}

/// `1999` in `USD` is `19.99 USD`.
pub fn display(amount: i64, currency: &str) -> String {
    format!("{} {currency}", to_decimal(amount, currency))
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAmount {
    #[error("{0} is not an ISO 4217 currency code, such as USD or CNY")]
    Currency(String),
    #[error("write the amount with digits and a decimal point only, like 1299.99")]
    Form,
    #[error("{currency} has {decimals} decimals")]
    TooPrecise { currency: String, decimals: usize },
    #[error("the amount is too large")]
    TooLarge,
}

/// `19.99` in `USD` is `1999`. Nothing is ever rounded. What people type goes through `values::amount`.
pub fn parse(text: &str, currency: &str) -> Result<i64, BadAmount> {
    let currency = currency.to_ascii_uppercase();
    let Some(decimals) = decimals(&currency) else { return Err(BadAmount::Currency(currency)) };
    let (text, decimals) = (text.trim(), decimals as usize);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return Err(BadAmount::Form);
    }
    // Zeros are let through up to the usual two places: `1.000` yen is more likely a thousand.
    if fraction.trim_end_matches('0').len() > decimals || fraction.len() > decimals.max(2) {
        return Err(BadAmount::TooPrecise { currency, decimals });
    }
    format!("{whole}{fraction:0<decimals$.decimals$}").parse().map_err(|_| BadAmount::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_amounts_become_minor_units_exactly_or_not_at_all() {
        for (text, currency, amount) in [
            ("19.99", "usd", 1999),
            ("19.9", "USD", 1990),
            ("19", "KWD", 19_000),
            ("500.00", "JPY", 500),
        ] {
            assert_eq!(parse(text, currency), Ok(amount));
        }
        for (text, currency) in [
            ("19.999", "USD"),
            ("5.5", "JPY"),
            ("1.000", "JPY"),
            ("19,99", "EUR"),
            ("-1", "USD"),
            ("", "USD"),
            ("1", "XYZ"),
            ("99999999999999999999", "USD"),
        ] {
            assert!(parse(text, currency).is_err(), "{text} {currency}");
        }
    }

    #[test]
    fn amounts_show_their_currencys_decimals() {
        assert_eq!(display(1905, "USD"), "19.05 USD");
        assert_eq!(display(1905, "JPY"), "1905 JPY");
        assert_eq!(display(1905, "KWD"), "1.905 KWD");
        assert_eq!(display(-5, "EUR"), "-0.05 EUR");
    }
}
