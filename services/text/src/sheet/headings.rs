//! Comparing the words at the head of a column, and in a row of totals.

use unicode_normalization::UnicodeNormalization;

use crate::values::cells::narrow;

/// Beyond it a cell is no heading, and not worth comparing.
const MAX_HEADING_BYTES: usize = 200;

const TOTALS: &str = "total totals subtotal grandtotal sum count summe gesamt gesamtsumme zwischensumme ergebnis gesamtergebnis \
    insgesamt totalgeneral suma totalgénéral soustotal somme 合计 总计 小计 汇总 合計 総計 小計";

/// What is left of a heading without its case, its spaces and its punctuation.
pub fn key(heading: &str) -> String {
    if heading.len() > MAX_HEADING_BYTES {
        return String::new();
    }
    narrow(heading).to_lowercase().nfc().filter(|each| !" _-.:*'’".contains(*each)).collect()
}

/// Whether `key` is among the keys in `list`, which spaces separate.
pub fn is_among(key: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == key)
}

/// `Total`, `Grand Total:`, `Summe (3)` or `Total: 3 codes`, but not the code `TOTAL10`.
pub fn is_total(cell: &str) -> bool {
    let label = cell.split([':', '：', '(', '（']).next().unwrap_or_default();
    label.len() < 30
        && !label.contains(|it: char| it.is_ascii_digit())
        && is_among(&key(label), TOTALS)
}
