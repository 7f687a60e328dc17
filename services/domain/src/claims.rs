//! What a provider's token says of a person, as real providers write it.

use serde_json::Value;

/// By its whole name, or by a path such as `realm_access.roles`. A name may have dots of its own.
pub fn find<'a>(claims: &'a Value, name: &str) -> Option<&'a Value> {
    claims.get(name).or_else(|| {
        let within = |(at, _): (usize, &str)| find(claims.get(&name[..at])?, &name[at + 1..]);
        name.match_indices('.').find_map(within)
    })
}

/// A list, such as of groups, has the claim if one of its elements is the value.
pub fn has(claims: &Value, name: &str, value: &str) -> bool {
    match find(claims, name) {
        Some(Value::Array(elements)) => elements.iter().any(|each| is_value(each, value)),
        one => one.is_some_and(|one| is_value(one, value)),
    }
}

fn is_value(claim: &Value, value: &str) -> bool {
    match claim {
        Value::String(text) => text == value,
        Value::Bool(flag) => flag.to_string() == value,
        Value::Number(number) => number.to_string() == value,
        _ => false,
    }
}

/// `None` if the token does not say. At Entra, any tenant's admin can give a user any address.
pub fn is_email_verified(claims: &Value) -> Option<bool> {
    let issuer = claims["iss"].as_str().unwrap_or_default();
    let is_entra = [".microsoftonline.", "//sts.windows.net/", ".ciamlogin.com/"]
        .iter()
        .any(|host| issuer.contains(host))
        || (claims.get("tid").is_some() && claims.get("oid").is_some());
    match (claims.get("xms_edov"), claims.get("email_verified")) {
        (Some(claim), _) => Some(is_value(claim, "true") || is_value(claim, "1")),
        (None, Some(claim)) => Some(is_value(claim, "true")),
        (None, None) => is_entra.then_some(false),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_claim_is_found_by_its_name_or_its_path() {
        let claims = json!({
            "realm_access": { "roles": ["offline", "vip"] },
            "https://shop.example/app": { "tier": 2 },
            "a.b": "flat", "a": { "b": "nested" },
        });
        assert!(has(&claims, "realm_access.roles", "vip"));
        assert!(has(&claims, "https://shop.example/app.tier", "2"));
        assert!(has(&claims, "a.b", "flat"));
        for (name, value) in [("a.b", "nested"), ("roles", "vip"), ("realm_access.", "vip")] {
            assert!(!has(&claims, name, value), "{name}");
        }
    }

    #[test]
    fn entra_verifies_an_address_only_with_xms_edov() {
        let iss = "https://login.microsoftonline.com/9188040d/v2.0";
        for (claims, verified) in [
            (json!({ "iss": iss }), Some(false)),
            (json!({ "tid": "t", "oid": "o" }), Some(false)),
            (json!({ "iss": iss, "xms_edov": true }), Some(true)),
            (json!({ "iss": iss, "xms_edov": "1" }), Some(true)),
            (json!({ "xms_edov": false, "email_verified": true }), Some(false)),
            (json!({ "email_verified": "true" }), Some(true)),
            (json!({ "iss": "https://shop.example", "tid": "t" }), None),
        ] {
            assert_eq!(is_email_verified(&claims), verified, "{claims}");
        }
    }
}
