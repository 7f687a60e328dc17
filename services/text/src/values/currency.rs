//! Currencies, and the signs that stand beside amounts.

use anyhow::ensure;

use super::{cells::narrow, remarks::quoted};
use crate::money::{self, BadAmount};

/// Signs in capitals, and the currencies that are written with them.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU"), ("US$", "USD"), ("美元", "USD"),
    ("C$", "CAD"), ("CA$", "CAD"), ("A$", "AUD"), ("AU$", "AUD"), ("NZ$", "NZD"), ("S$", "SGD"),
    ("HK$", "HKD"), ("港币", "HKD"), ("NT$", "TWD"), ("MX$", "MXN"), ("R$", "BRL"),
    ("¥", "CNY JPY"), ("\\", "JPY KRW"), ("元", "CNY TWD HKD"), ("RMB", "CNY"), ("人民币", "CNY"), ("CN¥", "CNY"),
    ("円", "JPY"), ("日元", "JPY"), ("JP¥", "JPY"), ("₩", "KRW"), ("￦", "KRW"), ("원", "KRW"),
    ("€", "EUR"), ("欧元", "EUR"), ("£", "GBP EGP"), ("FR", "CHF"), ("KR", "SEK NOK DKK ISK"),
    ("ZŁ", "PLN"), ("KČ", "CZK"), ("FT", "HUF"), ("₽", "RUB"), ("₴", "UAH"), ("₺", "TRY"),
    ("₹", "INR"), ("RS", "INR PKR LKR NPR"), ("₫", "VND"), ("฿", "THB"), ("₱", "PHP"),
    ("RP", "IDR"), ("RM", "MYR"), ("₪", "ILS"), ("₦", "NGN"), ("R", "ZAR"),
    ("KD", "KWD"), ("BD", "BHD"),
];

fn currencies_of(sign: &str) -> Option<&'static str> {
    SIGNS.iter().find(|(known, _)| *known == sign).map(|(_, currencies)| *currencies)
}

/// An ISO 4217 code, or a sign that only one currency has.
pub fn parse(text: &str) -> anyhow::Result<String> {
    let text = narrow(text).trim().to_uppercase();
    let code = currencies_of(&text).filter(|codes| !codes.contains(' ')).unwrap_or(&text);
    ensure!(money::decimals(code).is_some(), BadAmount::Currency(text));
    Ok(code.to_owned())
}

/// `€19.99` in a sale in dollars is a mistake in one or the other.
pub fn check_sign(sign: &str, currency: &str) -> anyhow::Result<()> {
    let key = sign.trim_end_matches('.').to_uppercase();
    let fits = key == currency || currencies_of(&key).is_some_and(|all| all.contains(currency));
    ensure!(
        key.is_empty() || fits,
        "{} is no sign of the sale's currency, {currency}: remove it, or change the currency",
        quoted(sign)
    );
    Ok(())
}

/// The text before a number, the number, and the text after it.
pub(super) fn split_signs(cell: &str) -> [&str; 3] {
    let is_sign = |letter: char| !letter.is_ascii_digit();
    let rest = cell.trim_start_matches(is_sign);
    let number = rest.trim_end_matches(is_sign);
    let before = cell.strip_suffix(rest).unwrap_or_default();
    [before.trim(), number, rest.strip_prefix(number).unwrap_or_default().trim()]
}
