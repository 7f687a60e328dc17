//! Lengths of time.

use std::sync::LazyLock;

use anyhow::{Context, ensure};
use chrono::{DateTime, TimeDelta, Utc};

use super::{
    cells::{is_digits, narrow},
    numbers::Numbers,
};

/// Beside English, which humantime knows.
const UNITS: [(&str, &str); 4] = [
    ("d", "tag tage día días dia dias j jour jours 天 日 日間"),
    ("h", "std stunde stunden hora horas heure heures 小时 个小时 時間"),
    ("m", "minuten minuto minutos mn 分 分钟 分間"),
    ("s", "sek sekunde sekunden segundo segundos seconde secondes 秒"),
];

static PIECE: LazyLock<Option<regex_lite::Regex>> =
    LazyLock::new(|| regex_lite::Regex::new(r"(\d[\d.,]*) *([^\d ]*)").ok());

/// `h:mm` or `h:mm:ss`, with any number of hours.
pub(super) fn clock(text: &str) -> Option<TimeDelta> {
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

pub fn duration(typed: &str) -> anyhow::Result<TimeDelta> {
    duration_in(typed, "")
}

/// A number without a unit counts in `usual`, such as `m`.
pub fn duration_in(typed: &str, usual: &str) -> anyhow::Result<TimeDelta> {
    const FORM: &str = "write a duration such as 90s, 10m, 1h30m or 2d";
    // 15M is minutes, which humantime would take for months. A few may well be months.
    let is_few = typed
        .trim()
        .strip_suffix('M')
        .is_some_and(|number| ["1", "2", "3"].contains(&number.trim()));
    ensure!(!is_few, "M could mean months: write m for minutes");
    let text = narrow(typed).trim().to_lowercase();
    if let Some(time) = clock(&text) {
        ensure!(
            text.matches(':').count() == 2,
            "this may be hours or minutes: write it like 1h30m or 1m30s"
        );
        return Ok(time);
    }
    let pattern = PIECE.as_ref().context(FORM)?;
    ensure!(pattern.replace_all(&text, "").trim().is_empty(), FORM);
    let (mut english, mut bare) = (String::new(), usual);
    for piece in pattern.captures_iter(&text) {
        let (_, [number, word]) = piece.extract();
        let word = word.trim_end_matches('.');
        let known = UNITS.iter().find(|(_, words)| words.split(' ').any(|it| it == word));
        let unit = known.map_or(if word.is_empty() { bare } else { word }, |(unit, _)| unit);
        english += &format!("{}{unit} ", Numbers::LONE.plain(number, false)?);
        // 1h30
        bare = if unit == "h" { "m" } else { "" };
    }
    let duration = humantime::parse_duration(english.trim()).ok();
    duration.and_then(|each| TimeDelta::from_std(each).ok()).context(FORM)
}

pub fn later(time: DateTime<Utc>, by: TimeDelta) -> anyhow::Result<DateTime<Utc>> {
    time.checked_add_signed(by).context("that is too far in the future")
}
