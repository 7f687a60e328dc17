//! The addresses of the gateway's pages, as mails and answers give them out.

use crate::secret::Secret;

/// Makes the key that lets whoever has a link see one order and pay for it, without signing in.
#[derive(Clone)]
pub struct OrderKeys([u8; 32]);

impl OrderKeys {
    pub fn new(secret: &Secret) -> Self {
        Self(secret.derive_key("seckill v1 order link"))
    }

    fn key(&self, sale_id: i64, order_id: i64) -> blake3::Hash {
        blake3::keyed_hash(&self.0, &[sale_id.to_be_bytes(), order_id.to_be_bytes()].concat())
    }

    pub fn opens(&self, key: &str, sale_id: i64, order_id: i64) -> bool {
        blake3::Hash::from_hex(key).is_ok_and(|key| key == self.key(sale_id, order_id))
    }

    pub fn order_path(&self, sale_id: i64, order_id: i64) -> String {
        format!("/sales/{sale_id}/orders/{order_id}?key={}", self.key(sale_id, order_id))
    }
}

pub const VERIFY_EMAIL_PATH: &str = "/verify-email";
pub const RESET_PASSWORD_PATH: &str = "/reset-password";
