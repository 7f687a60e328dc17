//! Checks of input, each refusing with the name of the field.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(otherwise())) }
}

pub fn require_in(field: &str, value: i64, range: RangeInclusive<i64>) -> Result<()> {
    require(range.contains(&value), || {
        format!("{field}: must be from {} to {}, not {value}", range.start(), range.end())
    })
}

pub fn require_at_most(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(text.chars().count() <= max_chars, || {
        format!("{field}: must have at most {max_chars} characters")
    })
}

/// Text that goes into subjects and tables.
pub fn require_line(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(!text.contains(char::is_control), || {
        format!("{field}: must be one line, without control characters")
    })?;
    require_at_most(field, text, max_chars)
}

pub fn require_filled_line(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(!text.trim().is_empty(), || format!("{field}: must not be empty"))?;
    require_line(field, text, max_chars)
}

/// Gateways ask for one row more than a page holds, to learn whether another page follows.
pub fn require_page_limit(limit: i64) -> Result<()> {
    require_in("limit", limit, 1..=seckill_proto::MAX_PAGE as i64 + 1)
}

pub fn require_page_of_ids(ids: &[i64]) -> Result<()> {
    require_in("ids", ids.len() as i64, 0..=seckill_proto::MAX_PAGE as i64)
}
