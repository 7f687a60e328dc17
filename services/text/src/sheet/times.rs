//! Times and durations as spreadsheets save them.

use anyhow::{Context, bail, ensure};
use chrono::{DateTime, FixedOffset, Month, NaiveDate, TimeDelta, Utc};
use chrono_tz::Tz;

use super::cells::{is_digits, narrow};
use crate::when;

const FORM: &str = "write a date and a time of day, such as 2030-11-11 20:00";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum DateOrder {
    /// Day, month, year
    Dmy,
    /// Month, day, year
    Mdy,
    /// Year, month, day
    Ymd,
}

pub fn instant(
    cell: &str,
    zone: Option<Tz>,
    order: Option<DateOrder>,
    now: DateTime<Utc>,
) -> anyhow::Result<DateTime<Utc>> {
    let text = narrow(cell).to_lowercase();
    if text == "now" || text.starts_with("in ") {
        return when::parse_time(&text, zone, now);
    }
    // Its day depends on the workbook's epoch, which a CSV file does not tell.
    let is_serial = is_digits(&text.replacen(['.', ','], "", 1));
    ensure!(!is_serial, "this is a number: format the column as a date with a time of day");

    // Without a time of day, a sale could end as its last day begins or as it ends.
    let (before, _) = text.split_once(':').context(FORM)?;
    let day = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let rest = text.strip_prefix(day).context(FORM)?;
    let is_clock = |letter: char| letter.is_ascii_digit() || matches!(letter, ':' | '.');
    let (clock, rest) = rest.split_at(rest.find(|letter| !is_clock(letter)).unwrap_or(rest.len()));
    let (day, is_pm, offset) = split_half_day(day.trim(), rest.trim());

    let midnight = date(day.strip_suffix('t').unwrap_or(day), order)?.and_time(Default::default());
    let time = time_of_day(clock, is_pm).context("there is no such time of day")?;
    let local = midnight.checked_add_signed(time).context(FORM)?;
    if offset.is_empty() {
        let zone = zone.context("it has no zone: add --tz, a time zone column, or an offset")?;
        return when::in_zone(local, zone);
    }
    let time = parse_offset(offset).and_then(|offset| local.and_local_timezone(offset).single());
    Ok(time.context("write the offset like +08:00, or name the zone with --tz")?.to_utc())
}

/// Takes AM or PM from after the clock, or its Chinese form from before it.
fn split_half_day<'a>(before: &'a str, after: &'a str) -> (&'a str, Option<bool>, &'a str) {
    let halves = [("上午", "am", "a.m.", false), ("下午", "pm", "p.m.", true)];
    for (chinese, short, dotted, is_pm) in halves {
        if let Some(before) = before.strip_suffix(chinese) {
            return (before, Some(is_pm), after);
        }
        if let Some(after) = after.strip_prefix(short).or_else(|| after.strip_prefix(dotted)) {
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
    full.parse().ok().filter(|_| full.replacen(':', "", 1).len() == "+0800".len())
}

/// `h:mm` or `h:mm:ss`, with any number of hours.
fn clock(text: &str) -> Option<TimeDelta> {
    let sixtieths = |text: &str| text.parse().ok().filter(|value| text.len() == 2 && *value < 60);
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (seconds, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
    let [minutes, seconds]: [u8; 2] = [sixtieths(minutes)?, sixtieths(seconds)?];
    let seconds =
        i64::from(hours.parse::<u16>().ok()?) * 3600 + i64::from(minutes) * 60 + i64::from(seconds);
    let millis = format!("{fraction:0<3.3}").parse().ok().filter(|_| is_digits(fraction))?;
    Some(TimeDelta::seconds(seconds) + TimeDelta::milliseconds(millis))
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

fn date(text: &str, order: Option<DateOrder>) -> anyhow::Result<NaiveDate> {
    let parts = text.split(|letter| " -/.,年月日".contains(letter)).filter(|part| !part.is_empty());
    let [a, b, c] = parts.collect::<Vec<_>>()[..] else { bail!(FORM) };
    let (ymd, dmy, mdy) = (day_of(a, b, c), day_of(c, b, a), day_of(c, a, b));
    let day = match order {
        _ if a.len() == 4 && is_digits(a) => ymd,
        // A month's name needs no order.
        _ if !is_digits(a) => mdy,
        _ if !is_digits(b) && c.len() == 4 => dmy,
        Some(order) => {
            let day = match order {
                DateOrder::Dmy => dmy,
                DateOrder::Mdy => mdy,
                DateOrder::Ymd => ymd,
            };
            return day.context("there is no such date in the order of --date-order");
        }
        None => {
            ensure!(c.len() == 4, "write the year in full, or add --date-order dmy, mdy or ymd");
            if let (Some(dmy), Some(mdy)) = (dmy, mdy) {
                ensure!(
                    dmy == mdy,
                    "this is {dmy} with --date-order dmy and {mdy} with --date-order mdy: \
                     add one of them, or write the year first"
                );
            }
            dmy.or(mdy)
        }
    };
    day.context("there is no such date")
}

fn day_of(year: &str, month: &str, day: &str) -> Option<NaiveDate> {
    let year = match year.len() {
        2 => 2000 + year.parse::<i32>().ok()?,
        4 => year.parse().ok()?,
        _ => return None,
    };
    let named = month.parse::<Month>().map(|month| month.number_from_month());
    NaiveDate::from_ymd_opt(year, named.ok().or_else(|| month.parse().ok())?, day.parse().ok()?)
}

pub fn duration(cell: &str) -> anyhow::Result<TimeDelta> {
    // In lower case, since humantime would take 15M for months.
    let mut text = narrow(cell).to_lowercase();
    if let Some(time) = clock(&text) {
        let has_seconds = text.matches(':').count() == 2;
        ensure!(has_seconds, "this may be hours or minutes: write it like 1h30m or 1m30s");
        return Ok(time);
    }
    for (chinese, unit) in [("天", "d"), ("小时", "h"), ("分钟", "m"), ("分", "m"), ("秒", "s")]
    {
        text = text.replace(chinese, unit);
    }
    when::parse_duration(&text)
}
