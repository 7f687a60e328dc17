//! The OpenID Connect providers, and what a browser keeps for us while it is at one. That is signed
//! and not stored, so any gateway can finish a sign-in that another began.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};
use serde::{Serialize, de::DeserializeOwned};

use super::oidc_provider::OidcProvider;

pub const FLOW_LASTS: Duration = Duration::from_secs(15 * 60);

pub struct Oidc {
    providers: Vec<OidcProvider>,
    keys: Keys,
}

impl Oidc {
    pub fn new(providers: Vec<OidcProvider>, secret: &Secret) -> Self {
        Self { providers, keys: secret.keys("seckill v1 sign-in flow") }
    }

    pub fn serving(&self, operators: bool) -> impl Iterator<Item = &OidcProvider> {
        self.providers.iter().filter(move |provider| provider.serves(operators))
    }

    /// For a cookie. It is good for [`FLOW_LASTS`].
    pub fn seal(&self, content: &impl Serialize) -> String {
        let expires_ms = clock::now_ms() + clock::millis(FLOW_LASTS);
        let text =
            URL_SAFE_NO_PAD.encode(serde_json::to_vec(&(expires_ms, content)).unwrap_or_default());
        format!("{text}.{}", self.keys.sign(text.as_bytes()))
    }

    pub fn open<T: DeserializeOwned>(&self, sealed: &str) -> Option<T> {
        let (text, signature) = sealed.split_once('.')?;
        self.keys.have_signed_hex(text.as_bytes(), signature).then_some(())?;
        let (expires_ms, content): (i64, T) =
            serde_json::from_slice(&URL_SAFE_NO_PAD.decode(text).ok()?).ok()?;
        (clock::now_ms() < expires_ms).then_some(content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_we_have_sealed_opens() {
        let [ours, theirs] =
            ["a", "b"].map(|it| Oidc::new(Vec::new(), &it.repeat(32).parse().unwrap()));
        assert_eq!([&ours, &theirs].map(|it| ours.open::<u8>(&it.seal(&7))), [Some(7), None]);
    }
}
