//! Wall-clock time, as milliseconds since 1970 in UTC: the form that tables and messages use.

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, Utc};
use chrono_tz::Tz;

pub fn now_ms() -> i64 {
    Utc::now().timestamp_millis()
}

pub fn to_datetime(unix_ms: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(unix_ms).unwrap_or_default()
}

/// RFC 3339 in UTC, as the API and webhooks write times.
pub fn to_rfc3339(unix_ms: i64) -> String {
    to_datetime(unix_ms).to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

/// For people, with the zone's name. A name that is not known counts as UTC.
pub fn to_local(unix_ms: i64, zone: &str) -> String {
    let zone: Tz = zone.parse().unwrap_or(Tz::UTC);
    format!("{} ({zone})", to_datetime(unix_ms).with_timezone(&zone).format("%Y-%m-%d %H:%M:%S"))
}

pub const fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}
