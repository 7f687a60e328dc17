//! Days, in the languages that we ship. The crates for this know English only, and guess where we must ask.

use anyhow::{Context, bail, ensure};
use chrono::{Datelike, NaiveDate};

use super::{cells::is_digits, remarks::Doubt};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum DateOrder {
    /// Day, month, year
    Dmy,
    /// Month, day, year
    Mdy,
    /// Year, month, day
    Ymd,
}

const MONTHS: [&str; 12] = [
    "january januar jänner enero janvier",
    "february februar febrero février fevrier",
    "march märz maerz mrz marzo mars",
    "april abril avril",
    "may mai mayo",
    "june juni junio juin",
    "july juli julio juillet",
    "august agosto août aout",
    "september septiembre setiembre septembre",
    "october oktober octubre octobre",
    "november noviembre novembre",
    "december dezember diciembre décembre decembre",
];
const WEEKDAYS: [&str; 7] = [
    "monday montag lunes lundi 周一 星期一 月曜日",
    "tuesday dienstag martes mardi 周二 星期二 火曜日",
    "wednesday mittwoch miércoles mercredi 周三 星期三 水曜日",
    "thursday donnerstag jueves jeudi 周四 星期四 木曜日",
    "friday freitag viernes vendredi 周五 星期五 金曜日",
    "saturday samstag sábado samedi 周六 星期六 土曜日",
    "sunday sonntag domingo dimanche 周日 星期日 日曜日",
];
const FILLERS: [&str; 14] =
    ["", "t", "at", "of", "the", "on", "um", "den", "de", "del", "a", "las", "à", "le"];

/// The one entry with a name that starts with `word`.
fn named(names: &[&str], word: &str) -> Option<u32> {
    let mut found =
        (0..).zip(names).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
    found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
}

fn month_named(word: &str) -> Option<u32> {
    named(&MONTHS, word).filter(|_| word.len() >= 3).map(|index| index + 1)
}

/// The `13` of `13th`, `1er` and ISO 8601's `13t`.
fn without_ending(word: &str) -> &str {
    let endings = ["st", "nd", "rd", "th", "er", "º", "t"];
    endings
        .iter()
        .find_map(|it| word.strip_suffix(it).filter(|rest| is_digits(rest)))
        .unwrap_or(word)
}

/// From text in lower case.
pub fn date(text: &str, order: Option<DateOrder>) -> anyhow::Result<NaiveDate> {
    let words = text.split(|letter| " -/.,()@".contains(letter));
    let words = words.flat_map(|word| {
        word.split(move |it| word.contains(char::is_numeric) && "年月日".contains(it))
    });
    let mut parts: Vec<_> =
        words.filter(|word| !FILLERS.contains(word)).map(without_ending).collect();
    // "Mar" is March, and also a Spanish or a French Tuesday.
    let is_weekday = |(at, word): (usize, &&str)| {
        named(&WEEKDAYS, word).is_some()
            && (month_named(word).is_none() || (at == 0 && parts.len() > 3))
    };
    let weekday = parts
        .iter()
        .enumerate()
        .position(is_weekday)
        .and_then(|at| named(&WEEKDAYS, parts.remove(at)));
    let day = match parts[..] {
        [a, b, c] => of_three([a, b, c], order)?,
        [_, _] => bail!("write the date with its year"),
        _ => bail!("write a date and a time of day, such as 2030-11-11 20:00"),
    };
    let is_right = weekday.is_none_or(|it| it == day.weekday().num_days_from_monday());
    ensure!(is_right, "{day} is a {}: mend the date or the weekday", day.format("%A"));
    Ok(day)
}

fn of_three([a, b, c]: [&str; 3], order: Option<DateOrder>) -> anyhow::Result<NaiveDate> {
    if let Some(word) = [a, b, c].into_iter().find(|it| !is_digits(it) && month_named(it).is_none())
    {
        bail!("{} is not a month", super::remarks::quoted(word));
    }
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
            let doubt = |text| Doubt { text, option: "--date-order dmy, mdy or ymd" };
            ensure!(c.len() == 4, doubt("write the year in full".into()));
            if let (Some(dmy), Some(mdy)) = (dmy, mdy) {
                ensure!(
                    dmy == mdy,
                    doubt(format!("this could be {dmy} or {mdy}: write the year first"))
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
    NaiveDate::from_ymd_opt(
        year,
        month_named(month).or_else(|| month.parse().ok())?,
        day.parse().ok()?,
    )
}
