//! A workbook's numbers and times, as the text that the parsers of values read.

/// Beyond 15 digits, a spreadsheet has rounded it. A format such as `000` keeps leading zeros.
pub fn number(value: f64, least_digits: usize) -> String {
    if value.abs() >= 1e15 {
        return format!("{value:E}").replace('E', "E+");
    }
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    format!("{rounded:0width$}", width = least_digits.min(40))
}

pub fn duration(seconds: f64) -> String {
    let seconds = seconds.round() as i64;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// A whole number in a format such as `0000-0000` or `"VIP-"0000` is a code, and the format a part of it.
pub fn as_code(value: f64, format: &str) -> Option<String> {
    let format = format.replace(['"', '\\'], "");
    let is_mask = format.contains("000")
        && format.contains(|it| it != '0')
        && format.chars().all(|it| it.is_alphabetic() || "0- ".contains(it));
    let digits = number(value, format.matches('0').count());
    if !is_mask
        || !digits.bytes().all(|it| it.is_ascii_digit())
        || digits.len() != format.matches('0').count()
    {
        return None;
    }
    let mut digits = digits.chars();
    format.chars().map(|it| if it == '0' { digits.next() } else { Some(it) }).collect()
}
