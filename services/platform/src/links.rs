//! The addresses of the gateway's pages, as mails and answers give them out.

use crate::secret::{Keys, Secret};

/// Makes the key that lets whoever has a link see one order and pay for it, without signing in.
#[derive(Clone)]
pub struct OrderKeys(Keys);

impl OrderKeys {
    pub fn new(secret: &Secret) -> Self {
        Self(secret.keys("seckill v1 order link"))
    }

    fn signed(sale_id: i64, order_id: i64) -> Vec<u8> {
        [sale_id.to_be_bytes(), order_id.to_be_bytes()].concat()
    }

    pub fn opens(&self, key: &str, sale_id: i64, order_id: i64) -> bool {
        self.0.have_signed_hex(&Self::signed(sale_id, order_id), key)
    }

    pub fn order_path(&self, sale_id: i64, order_id: i64) -> String {
        let key = self.0.sign(&Self::signed(sale_id, order_id));
        format!("/sales/{sale_id}/orders/{order_id}?key={key}")
    }

    /// For a link that opens one thing: [`PREVIEW`], [`TICKETS`] or [`UNSUBSCRIBE`].
    pub fn key_for(&self, purpose: &str, sale_id: i64, id: i64) -> String {
        self.0.sign(&[&Self::signed(sale_id, id), purpose.as_bytes()].concat()).to_string()
    }

    pub fn is_key_for(&self, key: &str, purpose: &str, sale_id: i64, id: i64) -> bool {
        self.0.have_signed_hex(&[&Self::signed(sale_id, id), purpose.as_bytes()].concat(), key)
    }

    pub fn unsubscribe_path(&self, sale_id: i64, id: i64) -> String {
        format!(
            "/sales/{sale_id}/{UNSUBSCRIBE}?id={id}&key={}",
            self.key_for(UNSUBSCRIBE, sale_id, id)
        )
    }

    /// Tickets get passed on to the guests, so their key opens nothing else.
    pub fn tickets_path(&self, sale_id: i64, order_id: i64) -> String {
        format!(
            "/sales/{sale_id}/orders/{order_id}/{TICKETS}?key={}",
            self.key_for(TICKETS, sale_id, order_id)
        )
    }

    /// A receipt gets passed on, so its key opens nothing else.
    fn signed_receipt(sale_id: i64, order_id: i64) -> Vec<u8> {
        [&Self::signed(sale_id, order_id)[..], b"receipt"].concat()
    }

    pub fn opens_receipt(&self, key: &str, sale_id: i64, order_id: i64) -> bool {
        self.0.have_signed_hex(&Self::signed_receipt(sale_id, order_id), key)
    }

    pub fn receipt_path(&self, sale_id: i64, order_id: i64) -> String {
        let key = self.0.sign(&Self::signed_receipt(sale_id, order_id));
        format!("/sales/{sale_id}/orders/{order_id}/receipt?key={key}")
    }
}

pub const PREVIEW: &str = "preview";
pub const TICKETS: &str = "tickets";
pub const UNSUBSCRIBE: &str = "unsubscribe";
pub const VERIFY_EMAIL_PATH: &str = "/verify-email";
pub const RESET_PASSWORD_PATH: &str = "/reset-password";

/// An address that also works outside the gateway's pages. A path needs the public URL for that.
pub fn whole(address: &str, public_url: Option<&str>) -> Option<String> {
    Some(if address.starts_with('/') {
        format!("{}{address}", public_url?)
    } else {
        address.into()
    })
}
