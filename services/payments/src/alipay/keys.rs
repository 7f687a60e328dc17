//! RSA2 signatures.

use std::collections::BTreeMap;

use anyhow::Context;
use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair},
};
use base64::{Engine, engine::general_purpose::STANDARD};

pub struct AlipayKeys {
    pub ours: RsaKeyPair,
    pub theirs: ParsedPublicKey,
}

/// Alipay's tools give a key as bare base64, and others as PEM, which a variable may hold on one line.
fn der(text: &str) -> Option<Vec<u8>> {
    let bare: String = text.split("-----").step_by(2).collect();
    STANDARD.decode(bare.replace("\\n", "").split_whitespace().collect::<String>()).ok()
}

/// What a signature covers.
pub fn signed_text(fields: &BTreeMap<String, String>) -> String {
    fields.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("&")
}

impl AlipayKeys {
    pub fn private_key(text: &str) -> anyhow::Result<RsaKeyPair> {
        let key = der(text).and_then(|der| {
            RsaKeyPair::from_pkcs8(&der).or_else(|_| RsaKeyPair::from_der(&der)).ok()
        });
        key.context("it must be the app's private RSA key of 2048 bits or more, as PEM or base64")
    }

    pub fn public_key(text: &str) -> anyhow::Result<ParsedPublicKey> {
        let key =
            der(text).and_then(|der| ParsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, der).ok());
        key.context(
            "it must be Alipay's public RSA key, as PEM or base64; a certificate will not do",
        )
    }

    pub(super) fn sign(&self, text: &str) -> String {
        let mut signature = vec![0; self.ours.public_modulus_len()];
        // It fails only for a buffer of another length.
        let _ = self.ours.sign(
            &RSA_PKCS1_SHA256,
            &SystemRandom::new(),
            text.as_bytes(),
            &mut signature,
        );
        STANDARD.encode(signature)
    }

    pub(super) fn is_from_alipay(&self, text: &str, signature: &str) -> bool {
        STANDARD
            .decode(signature)
            .is_ok_and(|signature| self.theirs.verify_sig(text.as_bytes(), &signature).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_however_it_was_pasted() {
        for text in [
            "AAECAw==",
            "-----BEGIN PUBLIC KEY-----\r\nAAEC\r\nAw==\r\n-----END PUBLIC KEY-----\r\n",
            r"-----BEGIN RSA PRIVATE KEY-----\nAAEC\nAw==\n-----END RSA PRIVATE KEY-----",
            " AAEC Aw== ",
        ] {
            assert_eq!(der(text), Some(vec![0, 1, 2, 3]), "{text}");
        }
    }
}
