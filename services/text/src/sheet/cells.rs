//! Cells that hold words and codes.

use anyhow::{bail, ensure};
use chrono_tz::{TZ_VARIANTS, Tz};
use unicode_normalization::UnicodeNormalization;

use crate::when;

const FORMULA_ERRORS: [&str; 8] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"];

/// Full-width letters and digits, as Chinese keyboards type them, and odd spaces become ASCII.
pub fn narrow(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        '￥' => '¥',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    text.chars().map(narrow).collect()
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1.23E+17`, which a spreadsheet makes of a long number.
pub fn is_scientific(text: &str) -> bool {
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(digits, power)| {
        is_digits(&digits.replacen(['.', ','], "", 1)) && is_digits(power)
    })
}

pub fn check_intact(cell: &str) -> anyhow::Result<()> {
    ensure!(!FORMULA_ERRORS.contains(&cell), "this is a formula's error: mend the formula");
    ensure!(!cell.contains('\u{FFFD}'), "an earlier save has lost a character: type it again");
    Ok(())
}

/// Names that look the same become the same, despite macOS's accents and a web page's spaces.
pub fn text(cell: &str) -> String {
    cell.replace('\u{A0}', " ").nfc().collect()
}

/// The shop's own code, less the `="…"` or `'` that kept a spreadsheet from making it a number.
pub fn code(cell: &str) -> anyhow::Result<&str> {
    ensure!(
        !is_scientific(cell),
        "the spreadsheet has rounded it: format the column as text, and enter it again"
    );
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| is_digits(rest));
    Ok(formula.or(marked).unwrap_or(cell))
}

pub fn zone(cell: &str) -> anyhow::Result<Tz> {
    let name = if cell == "北京时间" { "Asia/Shanghai".into() } else { cell.replace(' ', "_") };
    let known = TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(&name));
    known.map_or_else(|| when::parse_zone(cell), |zone| Ok(*zone))
}

/// A spreadsheet saves TRUE and FALSE in its own language.
pub fn yes_or_no(cell: &str) -> anyhow::Result<bool> {
    Ok(match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "是" | "wahr" | "vrai" | "verdadero" => true,
        "no" | "n" | "false" | "0" | "否" | "falsch" | "faux" | "falso" => false,
        _ => bail!("write yes or no"),
    })
}
