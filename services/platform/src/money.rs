//! Amounts are integers in a currency's minor unit; people read and write them with decimals.

use iso_currency::Currency;

/// How many decimals an ISO 4217 currency has, or `None` for an unknown code.
pub fn decimals(currency: &str) -> Option<u32> {
    Currency::from_code(currency).map(|known| known.exponent().map_or(0, u32::from))
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_show_their_currencys_decimals() {
        assert_eq!(display(1905, "USD"), "19.05 USD");
        assert_eq!(display(1905, "JPY"), "1905 JPY");
        assert_eq!(display(1905, "KWD"), "1.905 KWD");
        assert_eq!(display(-5, "EUR"), "-0.05 EUR");
    }
}
