use chrono::{DateTime, TimeDelta};
use proptest::prelude::*;

use super::{durations::duration_in, *};
use crate::{money, sheet::tests::seeded, zone::Zone};

fn utc(typed: &str) -> String {
    let read = time(typed, Some(Zone::UTC), DateTime::UNIX_EPOCH);
    read.map_or_else(|error| error.to_string(), |time| time.format("%F %R").to_string())
}

#[test]
fn a_time_is_read_in_each_language_that_we_ship() {
    for typed in [
        "13 Sept 2030 20:30",
        "Sept. 13th, 2030 at 8:30 p.m.",
        "Friday, 13 September 2030, 8.30pm",
        "Fr., 13. September 2030 um 20.30 Uhr",
        "13 de septiembre de 2030 a las 20:30",
        "vendredi 13 sept. 2030 à 20h30",
        "2030年9月13日 20時30分",
        "2030年9月13日 周五 下午8点30分",
        "2030-09-13t20:30z",
        "2030-09-13 16:30 EST",
        "2030-09-13 14:30 America/Denver",
        "2030-09-13T22:30:00.123456789+02",
    ] {
        assert_eq!(utc(typed), "2030-09-13 20:30", "{typed}");
    }
    for (typed, expected) in [
        ("13. Juli 2030 20 Uhr", "2030-07-13 20:00"),
        ("July 13th 2030 8pm", "2030-07-13 20:00"),
        ("1er août 2030 9h", "2030-08-01 09:00"),
        ("Mar 5 2030 10:00", "2030-03-05 10:00"),
        ("13-Mar-2030 20:00", "2030-03-13 20:00"),
        ("mar. 12 mars 2030 20h", "2030-03-12 20:00"),
        ("2030-07-13 20:00-22:00", "write the offset"),
        ("in 1h 30m", "1970-01-01 01:30"),
        ("13 Sept 20:00", "write the date with its year"),
        ("Mar 13 20:00", "write the date with its year"),
        ("13 Jui 2030 20:00", "\"jui\" is not a month"),
        ("Mon 13 Sept 2030 20:00", "2030-09-13 is a Friday"),
        ("11-11-30 20:00", "write the year in full"),
        ("in 10", "write a duration"),
        ("in 999999y", "that is too far"),
    ] {
        assert!(utc(typed).starts_with(expected), "{typed}: {}", utc(typed));
    }
}

#[test]
fn a_lone_number_is_exact_or_refused() {
    for (typed, currency, expected) in [
        ("19,99", "eur", 1999),
        ("19.", "USD", 1900),
        ("1.500", "KWD", 1500),
        ("1.299,00 €", "EUR", 129_900),
    ] {
        assert_eq!(amount(typed, currency).unwrap(), expected);
    }
    assert_eq!(
        ["1 000", "1,000,000", "１２", " +5"].map(|it| count::<u32>(it).unwrap()),
        [1000, 1_000_000, 12, 5]
    );
    for typed in ["1.000", "1,000", "1.5", "-1", "", "5000000000"] {
        assert!(count::<u32>(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_duration_keeps_its_own_unit() {
    for (typed, minutes) in [
        ("2h", 120),
        ("15", 15),
        ("1,5 Std.", 90),
        ("1h30", 90),
        ("2 heures", 120),
        ("1時間30分", 90),
        ("1 day", 1440),
    ] {
        assert_eq!(duration_in(typed, "m").unwrap(), TimeDelta::minutes(minutes), "{typed}");
    }
    for typed in ["1.000", "-5m", "soon", "", "1 000", "about 2h"] {
        assert!(duration_in(typed, "m").is_err(), "{typed}");
    }
}

#[test]
fn an_address_is_read_as_it_is_pasted() {
    for pasted in [
        "MAILTO:ann@example.com?subject=Hi",
        "Doe, Ann <ann@example.com>;",
        "ann＠example.com。",
        "'ann@example.com'",
        "ann@example.com (Ann)",
        "[ann@example.com](mailto:ann@example.com)",
        "ann@example.com <mailto:ann@example.com>",
    ] {
        assert_eq!(address::parse(pasted).unwrap(), "ann@example.com", "{pasted}");
    }
    assert_eq!(address::parse("o'neil@müller.de").unwrap(), "o'neil@müller.de");
    for pasted in [
        "@example.com",
        "*@example.com",
        "ann smith@example.com",
        "a@b.org c@d.org",
        "A <a@b.org>; C <c@d.org>",
        "ann@example..com",
        "ann@",
    ] {
        assert!(address::parse(pasted).is_err(), "{pasted}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_amount_is_never_misread(
        minor in prop_oneof![0..10_000_000_i64, (0..10_000_i64).prop_map(|it| it * 100)],
        currency in prop::sample::select(vec!["USD", "JPY"]),
        (thousands, decimal) in prop::sample::select(vec![("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
    ) {
        let plain = money::to_decimal(minor, currency);
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let typed = format!("{}{}{fraction}", groups.join(thousands), if fraction.is_empty() { "" } else { decimal });
        match amount(&typed, currency) {
            Ok(read) => prop_assert_eq!(read, minor),
            Err(error) => prop_assert!(error.is::<remarks::Doubt>() && fraction.is_empty() && groups.len() == 2, "{typed}"),
        }
    }

    #[test]
    fn a_time_comes_back_in_any_zone_and_notation(
        minutes in 29_000_000..40_000_000_i64,
        zone in prop::sample::select(vec!["America/Vancouver", "Europe/Paris", "Australia/Lord_Howe", "Asia/Kolkata"]),
        form in prop::sample::select(vec!["%F %R", "%+", "%A, %e %B %Y %l:%M %p", "%b %d, %Y %T", "%d-%b-%Y %R", "%Y年%m月%d日 %H时%M分", "%Y/%-m/%-d %-H:%M"]),
    ) {
        let zone = Zone::stored(zone);
        match time(&zone.local(minutes * 60_000).format(form).to_string(), Some(zone), DateTime::UNIX_EPOCH) {
            Ok(read) => prop_assert_eq!(read.timestamp(), minutes * 60),
            Err(error) => prop_assert!(error.to_string().contains("comes twice"), "{error}"),
        }
    }

    #[test]
    fn a_duration_comes_back(seconds in 1..3_000_000_u64) {
        let clock = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        for typed in [clock, format!("{} min {}s", seconds / 60, seconds % 60)] {
            prop_assert_eq!(duration(&typed).unwrap().num_seconds() as u64, seconds);
        }
    }
}
