//! Pieces of the messages about values.

const MAX_QUOTED_CHARS: usize = 60;

/// A value with two readings. In a file, `option` settles it for all rows.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub struct Doubt {
    pub text: String,
    pub option: &'static str,
}

/// Without control characters, so that a file cannot steer a terminal.
pub fn quoted(value: &str) -> String {
    let start: String = value.chars().take(MAX_QUOTED_CHARS).collect();
    let rest = if start.len() < value.len() { "…" } else { "" };
    format!("\"{}{rest}\"", start.replace(char::is_control, " "))
}
