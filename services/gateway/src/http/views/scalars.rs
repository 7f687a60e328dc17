use std::borrow::Cow;

use chrono::{DateTime, NaiveDateTime};
use seckill_platform::clock;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use utoipa::ToSchema;

/// Digits in a string, because JavaScript rounds 64-bit numbers.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(value_type = String, pattern = "^[1-9][0-9]{0,18}$")]
pub struct Id(pub i64);

impl Id {
    pub fn parse(text: &str) -> Option<Self> {
        let is_plain = text.starts_with(|first: char| ('1'..='9').contains(&first));
        text.parse().ok().filter(|_| is_plain).map(Self)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Cow::<str>::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| Error::custom("this is not an id"))
    }
}

/// RFC 3339: any offset in, UTC out.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub i64);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&clock::to_rfc3339(self.0))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if let Ok(time) = DateTime::parse_from_rfc3339(&text) {
            return Ok(Self(time.timestamp_millis()));
        }
        Err(Error::custom(if text.replace(' ', "T").parse::<NaiveDateTime>().is_ok() {
            "the time has no offset; end it with Z or one like +08:00"
        } else {
            "write an RFC 3339 time with its offset, like 2030-11-11T00:00:00+08:00"
        }))
    }
}
