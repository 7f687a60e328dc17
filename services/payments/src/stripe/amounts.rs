//! Stripe counts some currencies' decimals otherwise than ISO 4217, and has limits for each.

use seckill_domain::{Money, money::decimals};
use seckill_text::money::display;

const NO_DECIMALS: &str = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF";
const THREE_DECIMALS: &str = "BHD JOD KWD OMR TND";
/// Under sanctions, or no money.
const NOT_TAKEN: &str = "CUP IRR KPW SYP XAG XAU XDR XPD XPT XTS XXX";
/// In Stripe's units, for an account that is paid out in the same currency.
const LEAST: [(&str, i64); 9] = [
    ("GBP", 30),
    ("USD AUD BRL CAD CHF EUR INR JPY NZD SGD", 50),
    ("AED MYR PLN RON", 200),
    ("DKK", 250),
    ("NOK SEK", 300),
    ("HKD", 400),
    ("MXN THB", 1_000),
    ("CZK", 1_500),
    ("HUF", 17_500),
];

fn is_in(list: &str, currency: &str) -> bool {
    list.split(' ').any(|code| code == currency)
}

pub fn is_taken(currency: &str) -> bool {
    !is_in(NOT_TAKEN, currency)
}

/// How many of our minor units, and how many of Stripe's, make one of the currency.
fn units(currency: &str) -> (i128, i128) {
    let theirs = match (is_in(NO_DECIMALS, currency), is_in(THREE_DECIMALS, currency)) {
        (true, _) => 1,
        (_, true) => 1_000,
        _ => 100,
    };
    (10_i128.pow(decimals(currency).unwrap_or(2)), theirs)
}

pub fn to_stripe(amount: i64, currency: &str) -> Result<i64, String> {
    let (ours, theirs) = units(currency);
    // With three decimals, the last must be 0.
    let step = (ours / theirs.min(100)).max(1);
    if i128::from(amount) % step != 0 {
        return Err(format!("Stripe takes only multiples of {}", display(step as i64, currency)));
    }
    Ok((i128::from(amount) * theirs / ours).try_into().unwrap_or(i64::MAX))
}

pub fn from_stripe(amount: i64, currency: &str) -> Money {
    let currency = currency.to_ascii_uppercase();
    let (ours, theirs) = units(&currency);
    Money::new((i128::from(amount) * ours / theirs).try_into().unwrap_or(i64::MAX), currency)
}

pub fn check_charge(Money { amount, currency }: &Money) -> Result<(), String> {
    let least = LEAST.iter().find(|(list, _)| is_in(list, currency)).map_or(1, |(_, least)| *least);
    let digits = match currency.as_str() {
        "IDR" => 12,
        "COP" => 10,
        "INR" => 9,
        _ => 8,
    };
    let (most, charged) = (10_i64.pow(digits) - 1, to_stripe(*amount, currency)?);
    let show = |limit| display(from_stripe(limit, currency).amount, currency);
    match charged {
        _ if charged < least => Err(format!("Stripe charges at least {}", show(least))),
        _ if charged > most => Err(format!("Stripe charges at most {}", show(most))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_currency_goes_there_and_back() {
        for (currency, ours, theirs) in [
            ("USD", 1_999, 1_999),
            ("JPY", 500, 500),
            ("ISK", 500, 50_000),
            ("UGX", 500, 50_000),
            ("MGA", 50_000, 500),
            ("KWD", 5_120, 5_120),
            ("HUF", 100_050, 100_050),
            ("IQD", 5_120, 512),
        ] {
            assert_eq!(to_stripe(ours, currency), Ok(theirs), "{currency}");
            assert_eq!(from_stripe(theirs, &currency.to_lowercase()), Money::new(ours, currency));
        }
    }

    #[test]
    fn an_amount_that_stripe_would_refuse_says_why() {
        for (amount, currency, why) in [
            (49, "USD", "at least 0.50 USD"),
            (49, "JPY", "at least 50 JPY"),
            (5_124, "KWD", "multiples of 0.010 KWD"),
            (50_050, "MGA", "multiples of 1.00 MGA"),
            (100_000_000, "EUR", "at most 999999.99 EUR"),
            (1_000_000, "ISK", "at most 999999 ISK"),
        ] {
            assert!(
                check_charge(&Money::new(amount, currency)).unwrap_err().ends_with(why),
                "{why}"
            );
        }
        assert_eq!(check_charge(&Money::new(50, "USD")), Ok(()));
    }
}
