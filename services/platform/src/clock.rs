//! Wall-clock time, as milliseconds since 1970 in UTC: the form that tables and messages use.

use std::time::{Duration, UNIX_EPOCH};

use chrono::{DateTime, SecondsFormat, Utc};

#[allow(deprecated)]
pub use crate::deprecated::to_local;

pub fn now_ms() -> i64 {
    UNIX_EPOCH.elapsed().map_or(0, millis)
}

pub fn to_datetime(unix_ms: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(unix_ms).unwrap_or_default()
}

/// RFC 3339 in UTC, as the API and webhooks write times.
pub fn to_rfc3339(unix_ms: i64) -> String {
    to_datetime(unix_ms).to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

pub const fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}
