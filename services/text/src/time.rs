//! Times for people to read.

use chrono::{DateTime, NaiveDate};
use chrono_tz::Tz;

/// A name that is not known counts as UTC.
pub(crate) fn in_zone(unix_ms: i64, zone: &str) -> DateTime<Tz> {
    let time = DateTime::from_timestamp_millis(unix_ms).unwrap_or_default();
    time.with_timezone(&zone.parse().unwrap_or(Tz::UTC))
}

/// With the zone's name.
pub fn to_local(unix_ms: i64, zone: &str) -> String {
    let time = in_zone(unix_ms, zone);
    format!("{} ({})", time.format("%Y-%m-%d %H:%M:%S"), time.timezone())
}

pub fn local_day(unix_ms: i64, zone: &str) -> NaiveDate {
    in_zone(unix_ms, zone).date_naive()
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
