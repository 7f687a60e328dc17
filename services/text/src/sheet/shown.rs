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
