//! Times and durations as people type them.

use anyhow::{Context, anyhow, bail, ensure};
use chrono::{DateTime, MappedLocalTime, NaiveDateTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;

const LOCAL_FORMATS: [&str; 2] = ["%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M"];

pub fn parse_zone(text: &str) -> anyhow::Result<Tz> {
    text.parse().ok().context("write an IANA name, such as Asia/Shanghai or UTC")
}

pub fn parse_duration(text: &str) -> anyhow::Result<TimeDelta> {
    ensure!(!text.contains('M'), "M would mean months: write m for minutes");
    let duration =
        humantime::parse_duration(text).ok().and_then(|each| TimeDelta::from_std(each).ok());
    duration.context("write a duration such as 90s, 10m, 1h30m or 2d")
}

pub fn later(time: DateTime<Utc>, by: TimeDelta) -> anyhow::Result<DateTime<Utc>> {
    time.checked_add_signed(by).context("that is too far in the future")
}

/// `now`, `in 10m`, a time with an offset, or a local time in `zone`.
pub fn parse_time(
    text: &str,
    zone: Option<Tz>,
    now: DateTime<Utc>,
) -> anyhow::Result<DateTime<Utc>> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("now") {
        return Ok(now);
    }
    if let Some(duration) = text.strip_prefix("in ") {
        return later(now, parse_duration(duration)?);
    }
    let spaced = text.replacen('T', " ", 1);
    let with_offset = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_str(&spaced, "%Y-%m-%d %H:%M%#z"));
    if let Ok(time) = with_offset {
        return Ok(time.to_utc());
    }
    let local =
        LOCAL_FORMATS.iter().find_map(|format| NaiveDateTime::parse_from_str(&spaced, format).ok());
    // chrono would read 11-11-30 as the year 11.
    let local = local.filter(|_| text.find('-') == Some(4));
    let local =
        local.context("write now, \"in 10m\", \"2030-11-11 20:00\" or 2030-11-11T20:00+08:00")?;
    in_zone(
        local,
        zone.ok_or_else(|| anyhow!("{text} has no offset: add one, or name its zone with --tz"))?,
    )
}

pub(crate) fn in_zone(local: NaiveDateTime, zone: Tz) -> anyhow::Result<DateTime<Utc>> {
    match zone.from_local_datetime(&local) {
        MappedLocalTime::Single(time) => Ok(time.to_utc()),
        MappedLocalTime::Ambiguous(first, second) => bail!(
            "{local} comes twice in {zone}, as the clocks go back: write {} or {}",
            first.to_rfc3339(),
            second.to_rfc3339()
        ),
        MappedLocalTime::None => {
            bail!("{local} does not exist in {zone}, as the clocks go forward")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, zone: Option<Tz>) -> String {
        let now = "2030-01-01T00:00:00Z".parse().unwrap();
        parse_time(text, zone, now).map_or_else(|error| error.to_string(), |time| time.to_string())
    }

    #[test]
    fn relative_offset_and_local_times_give_the_instant() {
        assert_eq!(parse("now", None), "2030-01-01 00:00:00 UTC");
        assert_eq!(parse("in 1h 30m", None), "2030-01-01 01:30:00 UTC");
        for text in ["2030-11-11T20:00:00+08:00", "2030-11-11 20:00+08:00", "2030-11-11T12:00Z"] {
            assert_eq!(parse(text, Some(Tz::Europe__Paris)), "2030-11-11 12:00:00 UTC");
        }
        for text in ["2030-11-11 20:00", "2030-11-11T20:00:00"] {
            assert_eq!(parse(text, Some(Tz::Asia__Shanghai)), "2030-11-11 12:00:00 UTC");
        }
    }

    #[test]
    fn a_time_that_could_mean_two_instants_or_none_is_refused() {
        let paris = Some(Tz::Europe__Paris);
        assert!(parse("2030-11-11 20:00", None).contains("--tz"));
        assert!(parse("2030-10-27 02:30", paris).contains("comes twice"));
        assert!(parse("2030-03-31 02:30", paris).contains("does not exist"));
        assert!(parse("11-11-30 20:00", paris).starts_with("write now"));
        assert!(parse("in 10", paris).starts_with("write a duration"));
        assert!(parse("in 999999y", paris).contains("too far"));
    }
}
