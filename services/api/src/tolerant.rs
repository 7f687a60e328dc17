//! Some types are in requests, where an unknown field is a mistake, and also in answers, where it
//! comes from a newer gateway.

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Map, Value};

/// Reads an optional object without the fields that `T` would refuse.
pub fn known_fields<'de, T, D>(field: D) -> Result<Option<T>, D::Error>
where
    T: Default + Serialize + DeserializeOwned,
    D: Deserializer<'de>,
{
    let Some(mut object) = Option::<Map<String, Value>>::deserialize(field)? else {
        return Ok(None);
    };
    let known = serde_json::to_value(T::default()).map_err(Error::custom)?;
    object.retain(|name, _| known.get(name).is_some());
    serde_json::from_value(object.into()).map(Some).map_err(Error::custom)
}
