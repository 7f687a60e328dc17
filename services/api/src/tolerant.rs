//! Some types are in requests, where an unknown field is a mistake, and also in answers, where it
//! comes from a newer gateway.

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::{Map, Value, json};

/// Reads an optional object without the fields that `T` would refuse.
pub fn known_fields<'de, T, D>(field: D) -> Result<Option<T>, D::Error>
where
    T: DeserializeOwned,
    D: Deserializer<'de>,
{
    let Some(mut object) = Option::<Map<String, Value>>::deserialize(field)? else {
        return Ok(None);
    };
    // Only `T` can say which it knows: it need not write out every field that it reads.
    object.retain(|name, value| {
        let alone = serde_json::from_value::<T>(json!({ name: value }));
        !alone.is_err_and(|error| error.to_string().starts_with(&format!("unknown field `{name}`")))
    });
    serde_json::from_value(object.into()).map(Some).map_err(Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::ChallengeRule;

    #[test]
    fn a_field_that_the_default_leaves_out_is_still_known() {
        let answer = json!({ "kind": "image", "work": 7, "newer": 1 });
        let rule: ChallengeRule = known_fields(answer).unwrap().unwrap();
        assert!(rule.is_image() && rule.work() == 7);
    }
}
