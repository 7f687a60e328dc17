//! Ids and times, as JSON has them.

use std::{borrow::Cow, fmt};

use chrono::{DateTime, NaiveDateTime, Utc};
use seckill_domain::{CampaignId, ItemId, OrderId, SaleId, TicketId, VariantId};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use utoipa::ToSchema;

/// Digits in a string, because JavaScript rounds 64-bit numbers. It is below 2⁶³.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, pattern = "^[1-9][0-9]{0,18}$")]
pub struct Id(pub i64);

impl Id {
    pub fn parse(text: &str) -> Option<Self> {
        let is_plain = text.starts_with(|first: char| ('1'..='9').contains(&first));
        text.parse().ok().filter(|_| is_plain).map(Self)
    }
}

macro_rules! converts {
    ($($kind:ident),+) => {$(
        impl From<$kind> for Id {
            fn from(id: $kind) -> Self {
                Self(id.0)
            }
        }

        impl From<Id> for $kind {
            fn from(id: Id) -> Self {
                Self(id.0)
            }
        }
    )+};
}

converts!(CampaignId, ItemId, OrderId, SaleId, TicketId, VariantId);

/// For records that have no type of id, such as deliveries.
impl From<i64> for Id {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub i64);

impl From<DateTime<Utc>> for Time {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.timestamp_millis())
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default().serialize(serializer)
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

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn an_id_is_a_string_of_plain_digits() {
        assert_eq!(json!(Id(i64::MAX)), "9223372036854775807");
        assert_eq!(from_value::<Id>(json!("9223372036854775807")).unwrap(), Id(i64::MAX));
        for wrong in ["", "0", "07", "-7", "+7", " 7", "7 ", "7.0", "9223372036854775808"] {
            let error = from_value::<Id>(json!(wrong)).unwrap_err();
            assert_eq!(error.to_string(), "this is not an id", "{wrong:?}");
        }
        assert!(from_value::<Id>(json!(7)).is_err());
    }

    #[test]
    fn a_time_is_written_in_utc_with_milliseconds_if_it_has_any() {
        assert_eq!(json!(Time(1_767_225_600_000)), "2026-01-01T00:00:00Z");
        assert_eq!(json!(Time(1_767_225_600_050)), "2026-01-01T00:00:00.050Z");
        assert_eq!(json!(Time(i64::MAX)), "1970-01-01T00:00:00Z");
    }

    #[test]
    fn a_time_is_read_with_any_offset_but_not_without_one() {
        let read = |text| from_value::<Time>(json!(text)).map_err(|error| error.to_string());
        assert_eq!(read("2026-01-01T08:00:00+08:00"), Ok(Time(1_767_225_600_000)));
        for local in ["2026-01-01T08:00:00", "2026-01-01 08:00:00"] {
            assert!(read(local).unwrap_err().starts_with("the time has no offset"));
        }
        assert!(read("tomorrow").unwrap_err().starts_with("write an RFC 3339 time"));
    }
}
