use std::str::FromStr;

use seckill_platform::email;

/// Who mails come from: `shop@example.com` or `Shop <shop@example.com>`.
#[derive(Clone, Debug)]
pub struct Sender {
    pub(super) name: String,
    pub(super) address: String,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as `shop@example.com` or `Shop <shop@example.com>`")]
pub struct BadSender;

impl Sender {
    pub fn address(&self) -> &str {
        &self.address
    }
}

impl FromStr for Sender {
    type Err = BadSender;

    fn from_str(text: &str) -> Result<Self, BadSender> {
        let text = text.trim();
        let (name, address) =
            text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or(("", text));
        if !email::is_valid(address) || name.contains(char::is_control) {
            return Err(BadSender);
        }
        Ok(Self { name: name.trim().trim_matches('"').to_owned(), address: address.to_owned() })
    }
}
