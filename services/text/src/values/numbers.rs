//! Amounts and counts, with either decimal mark and with separators between thousands.

use anyhow::{Context, bail, ensure};

use super::{
    cells::{is_digits, is_scientific, narrow},
    currency::{self, check_sign, split_signs},
    remarks::Doubt,
};
use crate::money;

const FORM: &str = "write a plain number, such as 1299";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Mark {
    /// 1,299.50
    #[value(alias = ".", alias = "dot")]
    Point,
    /// 1.299,50
    #[value(alias = ",")]
    Comma,
}

impl Mark {
    fn letter(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// `number` with a point and no separators, if it is well formed with this decimal mark.
    fn read(self, number: &str) -> Option<String> {
        let (whole, fraction) = number.split_once(self.letter()).unwrap_or((number, "0"));
        let separator = whole.chars().find(|letter| "., '’".contains(*letter)).unwrap_or(' ');
        let groups: Vec<&str> = whole.split(separator).collect();
        let is_grouped_well = match groups.as_slice() {
            // India groups by two above the thousands: 1,29,999.
            [first, middle @ .., last] => {
                first.len() <= 3
                    && !first.starts_with('0')
                    && [2, 3].iter().any(|size| middle.iter().all(|group| group.len() == *size))
                    && last.len() == 3
            }
            _ => true,
        };
        let is_number = is_digits(fraction) && groups.iter().all(|group| is_digits(group));
        let plain = format!("{}.{}", groups.concat(), fraction.trim_end_matches('0'));
        (is_number && is_grouped_well).then(|| plain.trim_end_matches('.').to_owned())
    }
}

/// A lone amount, in the currency's minor unit.
pub fn amount(text: &str, currency: &str) -> anyhow::Result<i64> {
    Numbers::LONE.amount(text, &currency::parse(currency)?)
}

/// A lone whole number.
pub fn count<T: TryFrom<i64>>(text: &str) -> anyhow::Result<T> {
    Numbers::LONE.count(text)?.try_into().ok().context("the number is too large")
}

/// How one file writes its numbers.
#[derive(Clone, Copy)]
pub struct Numbers {
    given: Option<Mark>,
    /// The mark of the prices that can be read in one way only, if they agree.
    shown: Option<Mark>,
    /// Nothing suggests decimal commas: no price has one, and no semicolons stand in for commas.
    is_plain: bool,
}

impl Numbers {
    pub const LONE: Self = Self { given: None, shown: None, is_plain: true };
    /// As programs write them.
    pub const EXACT: Self = Self { given: Some(Mark::Point), ..Self::LONE };

    pub fn new<'a>(
        given: Option<Mark>,
        has_semicolons: bool,
        prices: impl Iterator<Item = &'a str>,
    ) -> Self {
        let (mut point, mut comma) = (false, false);
        for price in prices.map(narrow) {
            let [_, number, _] = split_signs(&price);
            let readable = [Mark::Point, Mark::Comma].map(|mark| mark.read(number).is_some());
            point |= readable == [true, false];
            comma |= readable == [false, true];
        }
        let shown = (point != comma).then_some(if point { Mark::Point } else { Mark::Comma });
        Self { given, shown, is_plain: !comma && !has_semicolons }
    }

    /// In the currency's minor unit.
    pub fn amount(&self, cell: &str, currency: &str) -> anyhow::Result<i64> {
        // 999,- has no cents.
        let cell =
            [",--", ",-", ".-", ",–", ".–"].iter().fold(narrow(cell), |text, dash| {
                match text.split_once(dash) {
                    Some((whole, sign))
                        if whole.ends_with(|it: char| it.is_ascii_digit())
                            && !sign.contains(|it: char| it.is_ascii_digit()) =>
                    {
                        format!("{whole}{}00{sign}", &dash[..1])
                    }
                    _ => text,
                }
            });
        let [before, number, after] = split_signs(&cell);
        ensure!(!cell.contains(['-', '−', '(']), "write an amount of 0 or more, with no dash");
        // `$.99` is less than a dollar, but the point of `Rs.99` belongs to the sign.
        let is_abbreviation = ["rs.", "rp.", "fr.", "kr."].contains(&&*before.to_lowercase());
        ensure!(!number.is_empty() && (is_abbreviation || !before.ends_with(['.', ','])), FORM);
        check_sign(before, currency)?;
        check_sign(after, currency)?;
        let has_three_decimals = money::decimals(currency) == Some(3);
        Ok(money::parse(&self.plain(number, has_three_decimals)?, currency)?)
    }

    pub fn count(&self, cell: &str) -> anyhow::Result<i64> {
        let plain = self.plain(
            narrow(cell).trim_end_matches(['件', '个', '個', ' ']).trim_start_matches(['+', ' ']),
            false,
        )?;
        ensure!(!plain.contains('.'), "write a whole number");
        plain.parse().ok().context("the number is too large")
    }

    pub(super) fn plain(&self, number: &str, has_three_decimals: bool) -> anyhow::Result<String> {
        ensure!(!is_scientific(number), "the spreadsheet may have rounded it: write it in full");
        let (point, comma) = (Mark::Point.read(number), Mark::Comma.read(number));
        let mark = match (self.given, &point, &comma) {
            (_, None, None) => bail!(FORM),
            (Some(given), ..) => given,
            (None, Some(point), Some(comma)) if point != comma => {
                self.settle(number, has_three_decimals).ok_or_else(|| Doubt {
                    text: format!("this could be {point} or {comma}: write it another way"),
                    option: "--decimal-mark point or comma",
                })?
            }
            (None, Some(_), _) => Mark::Point,
            (None, None, Some(_)) => Mark::Comma,
        };
        mark.read(number).context("this does not agree with --decimal-mark: change one of them")
    }

    /// `1,299` or `1.299` is read only if the file's mark and the kind of value agree on it:
    /// as decimals where there are three of them, and as thousands elsewhere.
    fn settle(&self, number: &str, has_three_decimals: bool) -> Option<Mark> {
        let usual = (has_three_decimals && self.is_plain).then_some(Mark::Point);
        self.shown.or(usual).filter(|mark| number.contains(mark.letter()) == has_three_decimals)
    }
}
