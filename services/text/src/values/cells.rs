//! Cells that hold words and codes.

use anyhow::{bail, ensure};
use unicode_normalization::UnicodeNormalization;

/// Those that do not end in `!` or `?`, in the languages that we ship.
const FORMULA_ERRORS: [&str; 6] = ["#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA", "#NOMBRE"];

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

pub fn is_formula_error(cell: &str) -> bool {
    let is_shouted = cell.starts_with('#')
        && cell.ends_with(['!', '?'])
        && !cell.contains(|it: char| it.is_lowercase() || it == ' ');
    let is_too_narrow = cell.len() > 2 && cell.bytes().all(|byte| byte == b'#');
    is_shouted
        || is_too_narrow
        || FORMULA_ERRORS.contains(&cell)
        || cell.strip_prefix("Err:").is_some_and(is_digits)
}

pub fn check_intact(cell: &str) -> anyhow::Result<()> {
    ensure!(!is_formula_error(cell), "this is a formula's error: mend the formula");
    ensure!(!cell.contains('\u{FFFD}'), "an earlier save has lost a character: type it again");
    Ok(())
}

/// Names that look the same become the same, despite macOS's accents and a web page's spaces.
pub fn text(cell: &str) -> String {
    cell.replace('\u{A0}', " ").nfc().collect()
}

/// Without the `="…"` or `'` that kept a spreadsheet from making it a number.
pub fn without_text_mark(cell: &str) -> &str {
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let is_numberlike = |rest: &&str| {
        rest.trim_start_matches(['-', '+']).starts_with(|it: char| it.is_ascii_digit())
            && !rest.contains([' ', '\''])
    };
    formula.or(cell.strip_prefix('\'').filter(is_numberlike)).unwrap_or(cell)
}

/// A code or an id, whose every sign counts.
pub fn code(cell: &str) -> anyhow::Result<&str> {
    check_intact(cell)?;
    ensure!(
        !is_scientific(cell),
        "the spreadsheet has rounded it: format the column as text, and enter it again"
    );
    Ok(cell)
}

/// What people write for "there is none".
pub fn is_placeholder(cell: &str) -> bool {
    [
        "-", "–", "—", "--", "?", "n/a", "N/A", "n.a.", "k.A.", "none", "None", "null", "NULL",
        "NaN", "nan", "tbd", "TBD", "无", "なし",
    ]
    .contains(&cell)
}

/// A spreadsheet saves TRUE and FALSE in its own language.
pub fn yes_or_no(cell: &str) -> anyhow::Result<bool> {
    Ok(match narrow(cell).to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "是" | "wahr" | "vrai" | "verdadero" | "ja" | "oui" | "sí"
        | "si" | "はい" => true,
        "no" | "n" | "false" | "0" | "否" | "falsch" | "faux" | "falso" | "nein" | "non"
        | "いいえ" => false,
        _ => bail!("write yes or no"),
    })
}
