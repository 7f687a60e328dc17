//! Times for people to read.

use chrono::NaiveDate;

use crate::zone::Zone;

/// With the zone's name.
pub fn to_local(unix_ms: i64, zone: &str) -> String {
    let zone = Zone::stored(zone);
    format!("{} ({})", zone.local(unix_ms).format("%Y-%m-%d %H:%M:%S"), zone.name())
}

pub fn local_day(unix_ms: i64, zone: &str) -> NaiveDate {
    Zone::stored(zone).local(unix_ms).date_naive()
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
