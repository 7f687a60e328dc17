//! Times for people to read.

use chrono::DateTime;
use chrono_tz::Tz;

/// With the zone's name. A name that is not known counts as UTC.
pub fn to_local(unix_ms: i64, zone: &str) -> String {
    let zone: Tz = zone.parse().unwrap_or(Tz::UTC);
    let time = DateTime::from_timestamp_millis(unix_ms).unwrap_or_default();
    format!("{} ({zone})", time.with_timezone(&zone).format("%Y-%m-%d %H:%M:%S"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_shown_in_its_zone_or_in_utc() {
        assert_eq!(to_local(1_999, "Asia/Shanghai"), "1970-01-01 08:00:01 (Asia/Shanghai)");
        assert_eq!(to_local(1_999, "Nowhere"), "1970-01-01 00:00:01 (UTC)");
    }
}
