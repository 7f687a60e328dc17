//! Instants: a date, a time of day, and an offset or a zone.

use std::sync::LazyLock;

use anyhow::{Context, bail, ensure};
use chrono::{DateTime, FixedOffset, TimeDelta, Utc};
use regex_lite::{Captures, Regex};

use super::{
    cells::{is_digits, narrow},
    dates::{DateOrder, date},
    durations::{clock, duration, later},
};
use crate::zone::Zone;

const FORM: &str = "write a date and a time of day, such as 2030-11-11 20:00";

/// `8pm`, `20.30 Uhr`, `20h30` and `20時30分`.
static WITHOUT_COLON: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(^|[^\d:.])(\d\d?)(?:(?:\.(\d\d))? ?([ap]\.?m|uhr)| ?[h时時点] ?(\d\d?)?分?)").ok()
});

/// In lower case, and with a colon in its time of day.
fn tidy(typed: &str) -> String {
    let text = narrow(typed).trim().to_lowercase().replace("点半", "点30").replace("時半", "時30");
    let Some(pattern) = WITHOUT_COLON.as_ref().filter(|_| !text.contains(':')) else { return text };
    let with_colon = |found: &Captures| {
        let part = |index| found.get(index).map_or("", |it| it.as_str());
        format!("{}{}:{:0>2} {}", part(1), part(2), [part(3), part(5)].concat(), part(4))
    };
    pattern.replace(&text, with_colon).into_owned()
}

/// Such as `20:00` or `8pm`, without a day.
pub fn is_time_of_day(typed: &str) -> bool {
    tidy(typed).split_once(':').is_some_and(|(hours, _)| hours.len() <= 2 && is_digits(hours))
}

/// What comes before the time of day, if there is one.
pub fn day_in(typed: &str) -> String {
    let text = tidy(typed);
    let day = text
        .split_once(':')
        .map_or(&*text, |(before, _)| before.trim_end_matches(|it: char| it.is_ascii_digit()));
    day.trim().to_owned()
}

/// `now`, `in 10m`, a time with an offset or a zone, or a local time in `zone`.
pub fn time(typed: &str, zone: Option<Zone>, now: DateTime<Utc>) -> anyhow::Result<DateTime<Utc>> {
    time_in_order(typed, zone, None, now)
}

pub fn time_in_order(
    typed: &str,
    zone: Option<Zone>,
    order: Option<DateOrder>,
    now: DateTime<Utc>,
) -> anyhow::Result<DateTime<Utc>> {
    let words = narrow(typed).trim().to_lowercase();
    if words == "now" {
        return Ok(now);
    }
    if let Some(text) = words.strip_prefix("in ") {
        return later(now, duration(text)?);
    }
    let text = tidy(typed);
    // Its day depends on the workbook's epoch, which a CSV file does not tell.
    let is_serial = is_digits(&text.replacen(['.', ','], "", 1));
    ensure!(!is_serial, "this is a number: format the column as a date with a time of day");

    // Without a time of day, a sale could end as its last day begins or as it ends.
    let (before, _) = text.split_once(':').context(FORM)?;
    let day = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let rest = text.strip_prefix(day).context(FORM)?;
    let is_clock = |letter: char| letter.is_ascii_digit() || matches!(letter, ':' | '.');
    let (clock, rest) = rest.split_at(rest.find(|letter| !is_clock(letter)).unwrap_or(rest.len()));
    let (day, is_pm, rest) = split_half_day(day.trim(), rest.trim());

    let midnight = date(day, order)?.and_time(Default::default());
    let time = time_of_day(clock, is_pm).context("there is no such time of day")?;
    let local = midnight.checked_add_signed(time).context(FORM)?;
    let place = rest.strip_prefix("uhr").unwrap_or(rest).trim_matches([' ', '(', ')']);
    if ["", "h"].contains(&place) {
        return zone
            .context("it has no zone: add an offset, or name the zone with --tz")?
            .instant(local);
    }
    match (
        parse_offset(place).and_then(|it| local.and_local_timezone(it).single()),
        Zone::parse(place),
    ) {
        (Some(time), _) => Ok(time.to_utc()),
        (None, Ok(zone)) => zone.instant(local),
        (None, Err(_)) => bail!("write the offset like +08:00, or name the zone with --tz"),
    }
}

/// Takes AM or PM from after the clock, or its Chinese or Japanese form from before it.
fn split_half_day<'a>(before: &'a str, after: &'a str) -> (&'a str, Option<bool>, &'a str) {
    let halves = [
        (["上午", "午前"], ["a.m.", "a. m.", "am"], false),
        (["下午", "午後"], ["p.m.", "p. m.", "pm"], true),
    ];
    for (leading, trailing, is_pm) in halves {
        if let Some(before) = leading.iter().find_map(|word| before.strip_suffix(word)) {
            return (before, Some(is_pm), after);
        }
        // Not the start of America/Denver.
        let is_whole = |rest: &&str| !rest.starts_with(char::is_alphabetic);
        if let Some(after) =
            trailing.iter().find_map(|word| after.strip_prefix(word)).filter(is_whole)
        {
            return (before, Some(is_pm), after.trim());
        }
    }
    (before, None, after)
}

fn parse_offset(text: &str) -> Option<FixedOffset> {
    let text = ["utc", "gmt", "z"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
    let full = match text.split_at_checked(1) {
        None if text.is_empty() => "+00:00".to_owned(),
        Some((sign, hours)) if hours.len() <= 2 && is_digits(hours) => {
            format!("{sign}{hours:0>2}:00")
        }
        _ => text.to_owned(),
    };
    // chrono would overlook whatever follows the minutes.
    let offset = full
        .parse::<FixedOffset>()
        .ok()
        .filter(|_| full.replacen(':', "", 1).len() == "+0800".len());
    // No zone is further off, and 20:00-22:00 is a span.
    offset.filter(|it| (-12 * 3600..=14 * 3600).contains(&it.local_minus_utc()))
}

fn time_of_day(text: &str, is_pm: Option<bool>) -> Option<TimeDelta> {
    let (time, half_day) = (clock(text)?, TimeDelta::hours(12));
    match (is_pm, time.num_hours()) {
        // 24:00 is the day's end.
        (None, _) => Some(time).filter(|time| *time <= TimeDelta::days(1)),
        (Some(false), 1..=11) | (Some(true), 12) => Some(time),
        (Some(false), 12) => Some(time - half_day),
        (Some(true), 1..=11) => Some(time + half_day),
        (Some(_), _) => None,
    }
}
