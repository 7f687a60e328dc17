use serde::{Deserialize, Deserializer};

/// For a field of a PATCH that null removes: `Some(None)` is null, and `None` is left out.
pub fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(field).map(Some)
}
