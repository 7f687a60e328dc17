//! A tax rate, and the arithmetic that keeps the parts of an amount adding up.

const MILLION: i64 = 1_000_000;
const DECIMALS_OF_A_PERCENT: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tax {
    /// Parts per million: 190,000 is 19%.
    pub ppm: i64,
    /// Whether prices contain it. Otherwise it is added to them.
    pub included: bool,
}

impl Tax {
    pub const MAX_PPM: i64 = MILLION;

    /// Reads `19`, `7.7`, `7,7` or `8.875 %`.
    pub fn parse(percent: &str, included: bool) -> Option<Self> {
        let text = percent.trim().trim_end_matches('%').trim_end();
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let digits = format!("{whole}{fraction:0<DECIMALS_OF_A_PERCENT$}");
        let is_plain = !whole.is_empty()
            && fraction.len() <= DECIMALS_OF_A_PERCENT
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        let ppm = digits.parse().ok().filter(|ppm| is_plain && *ppm <= Self::MAX_PPM)?;
        Some(Self { ppm, included })
    }

    pub fn percent(self) -> String {
        let text = format!("{}.{:04}", self.ppm / 10_000, self.ppm % 10_000);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// The tax in or on an amount.
    pub fn of(self, amount: i64) -> i64 {
        share(amount, self.ppm, if self.included { MILLION + self.ppm } else { MILLION })
    }
}

/// What to charge for goods and shipping that cost `priced`, and the tax within that.
pub fn total_and_tax(priced: i64, tax: Option<Tax>) -> (i64, i64) {
    let Some(tax) = tax else { return (priced, 0) };
    let tax_amount = tax.of(priced);
    (if tax.included { priced } else { priced.saturating_add(tax_amount) }, tax_amount)
}

/// `part / whole` of an amount, with a half rounded up.
pub fn share(amount: i64, part: i64, whole: i64) -> i64 {
    let [amount, part, whole] = [amount, part, whole].map(i128::from);
    let rounded = (2 * amount * part + whole).checked_div(2 * whole).unwrap_or(0);
    rounded.try_into().unwrap_or(i64::MAX)
}

/// The share of the next `part`, after `taken` has had its own. Such shares add up to the amount.
pub fn next_share(amount: i64, taken: i64, part: i64, whole: i64) -> i64 {
    share(amount, taken + part, whole) - share(amount, taken, whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_read_as_people_write_it_and_never_rounded() {
        for (typed, shown) in [
            ("19", "19"),
            (" 7,7 %", "7.7"),
            ("8.875", "8.875"),
            ("0", "0"),
            ("100", "100"),
            ("20.0", "20"),
        ] {
            assert_eq!(Tax::parse(typed, true).unwrap().percent(), shown);
        }
        for typed in ["", "-1", "+1", ".5", "100.01", "1.23456", "1e1", "19 percent", "1.2.3"] {
            assert_eq!(Tax::parse(typed, true), None, "{typed}");
        }
    }

    #[test]
    fn tax_is_taken_from_a_price_or_added_to_it() {
        assert_eq!(total_and_tax(15_480, Tax::parse("19", true)), (15_480, 2_472));
        assert_eq!(total_and_tax(1_999, Tax::parse("8.875", false)), (2_176, 177));
        assert_eq!(total_and_tax(50, Tax::parse("1", false)), (51, 1));
        assert_eq!(total_and_tax(50, None), (50, 0));
    }
}
