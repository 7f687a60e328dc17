//! The language in which somebody is addressed, with its words, amounts and dates.

use chrono::{DateTime, FixedOffset};
use unic_langid::LanguageIdentifier;

use crate::{
    catalogs::{Catalog, Catalogs},
    money,
    zone::Zone,
};

/// What the names of the console's messages start with.
pub const CONSOLE: &str = "admin-";

#[derive(Clone, Copy)]
pub struct Language(&'static Catalog);

impl Language {
    pub fn english() -> Self {
        Self(&Catalogs::in_use().english)
    }

    /// English first, and a language before its regions.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::english()].into_iter().chain(Catalogs::in_use().others.iter().map(Self))
    }

    /// English, and those that have words of their own for the console.
    pub fn of_console() -> impl Iterator<Item = Self> {
        let english = Self::english();
        let has_own_words = move |each: &Self| {
            each.texts()
                .any(|(message, text)| message.starts_with(CONSOLE) && text != english.say(message))
        };
        [english].into_iter().chain(Self::all().filter(has_own_words))
    }

    /// From a tag such as `zh-CN` or `de_AT`, or the first in an `Accept-Language` list.
    pub fn of(locale: Option<&str>) -> Self {
        let tag = locale.and_then(|list| list.split([',', ';']).next());
        let parse = |tag: &str| tag.trim().parse::<LanguageIdentifier>().ok();
        let Some(wanted) =
            tag.and_then(|tag| parse(tag).or_else(|| parse(tag.split(['-', '_']).next()?)))
        else {
            return Self::english();
        };
        let kindred = || Self::all().find(|each| each.0.id.language == wanted.language);
        Self::all().find(|each| each.0.id == wanted).or_else(kindred).unwrap_or_else(Self::english)
    }

    pub fn tag(self) -> &'static str {
        &self.0.tag
    }

    /// Each message with its text, which has `{$name}` in place of a value.
    pub fn texts(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.texts.iter().map(|(message, text)| (message.as_str(), text.as_str()))
    }

    pub fn say(self, message: &str) -> &str {
        self.0.texts.get(message).map_or(message, String::as_str)
    }

    pub fn say_with(self, message: &str, values: &[(&str, &str)]) -> String {
        self.0.format(message, values)
    }

    /// For a number that is written with a point.
    pub fn number(self, decimal: &str) -> String {
        decimal.replace('.', self.say("decimal-mark"))
    }

    pub fn money(self, amount: i64, currency: &str) -> String {
        let amount = self.number(&money::to_decimal(amount, currency));
        self.say_with("money-format", &[("amount", &amount), ("currency", currency)])
    }

    pub fn day(self, unix_ms: i64, zone: &str) -> String {
        self.date(Zone::stored(zone).local(unix_ms))
    }

    /// With the zone's name, like [`Self::second`].
    pub fn minute(self, unix_ms: i64, zone: &str) -> String {
        self.date_and_time(unix_ms, Zone::stored(zone), "%H:%M")
    }

    pub fn second(self, unix_ms: i64, zone: &str) -> String {
        self.date_and_time(unix_ms, Zone::stored(zone), "%H:%M:%S")
    }

    fn date(self, time: DateTime<FixedOffset>) -> String {
        let [year, month, day] = ["%Y", "%m", "%d"].map(|part| time.format(part).to_string());
        self.say_with("date-format", &[("year", &year), ("month", &month), ("day", &day)])
    }

    fn date_and_time(self, unix_ms: i64, zone: Zone, clock: &str) -> String {
        let time = zone.local(unix_ms);
        format!("{} {} ({})", self.date(time), time.format(clock), zone.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_the_nearest_language_with_its_amounts_and_dates() {
        let tags = ["de_AT", "ZH_cn.UTF-8", "fr;q=0.9,en", "nl", "", "*"]
            .map(|locale| Language::of(Some(locale)).tag());
        assert_eq!(tags, ["de", "zh-Hans", "fr", "en", "en", "en"]);
        let german = Language::of(Some("de"));
        assert_eq!(german.money(14_990, "EUR"), "149,90 EUR");
        assert_eq!(german.minute(86_400_000, "Europe/Berlin"), "02.01.1970 01:00 (Europe/Berlin)");
    }
}
