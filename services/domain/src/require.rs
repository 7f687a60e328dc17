//! Checks of input, each refusing with the name of the field.

use std::ops::RangeInclusive;

use crate::{limits::MAX_PAGE, refusal::Refusal};

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::invalid(otherwise())) }
}

pub fn require_in(field: &str, value: i64, range: RangeInclusive<i64>) -> Result<(), Refusal> {
    require(range.contains(&value), || {
        format!("{field}: must be from {} to {}, not {value}", range.start(), range.end())
    })
}

pub fn require_at_most(field: &str, text: &str, max_chars: usize) -> Result<(), Refusal> {
    require(text.chars().count() <= max_chars, || {
        format!("{field}: must have at most {max_chars} characters")
    })
}

/// Text that goes into subjects and tables.
pub fn require_line(field: &str, text: &str, max_chars: usize) -> Result<(), Refusal> {
    require(!text.contains(char::is_control), || {
        format!("{field}: must be one line, without control characters")
    })?;
    require_at_most(field, text, max_chars)
}

pub fn require_filled_line(field: &str, text: &str, max_chars: usize) -> Result<(), Refusal> {
    require(!text.trim().is_empty(), || format!("{field}: must not be empty"))?;
    require_line(field, text, max_chars)
}

pub fn require_each_within(field: &str, texts: &[String], max_bytes: usize) -> Result<(), Refusal> {
    require(texts.iter().all(|text| (1..=max_bytes).contains(&text.len())), || {
        format!("{field}: each must have 1 to {max_bytes} bytes")
    })
}

/// Gateways ask for one row more than a page holds, to learn whether another page follows.
pub fn require_page_limit(limit: i64) -> Result<(), Refusal> {
    require_in("limit", limit, 1..=MAX_PAGE as i64 + 1)
}

pub fn require_page_of_ids<T>(ids: &[T]) -> Result<(), Refusal> {
    require_in("ids", ids.len() as i64, 0..=MAX_PAGE as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_of_a_list_is_measured_in_bytes() {
        let fits =
            |text: &str| require_each_within("values", &["a".into(), text.into()], 3).is_ok();
        assert_eq!(["", "abc", "长", "长a"].map(fits), [false, true, true, false]);
    }

    #[test]
    fn a_page_may_have_one_row_more_than_a_call_may_have_ids() {
        let limits = [0, 1, 1_001, 1_002].map(|limit| require_page_limit(limit).is_ok());
        assert_eq!(limits, [false, true, true, false]);
        assert!(require_page_of_ids(&[0; 1_000]).is_ok());
        assert_eq!(
            require_page_of_ids(&[0; 1_001]),
            Err(Refusal::invalid("ids: must be from 0 to 1000, not 1001"))
        );
    }
}
