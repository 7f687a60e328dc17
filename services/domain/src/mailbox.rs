//! The many spellings of an e-mail address that reach one person.

use crate::{
    buyer::{Buyer, BuyerKey},
    refusal::Refusal,
    rules::Rules,
};

/// A hash, and a stored format.
pub type MailboxKey = [u8; 16];

pub const TAKEN: &str = "mailbox_taken";

pub fn taken() -> Refusal {
    Refusal::forbidden(TAKEN, "another buyer takes part in this sale with the same mailbox")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub mailbox: MailboxKey,
    pub holder: BuyerKey,
}

/// Without capitals and a plus-tag, and at Gmail without dots. `None` for what is no address.
pub fn mailbox_of(address: &str) -> Option<String> {
    let address = address.trim().to_lowercase();
    let (name, domain) = address.rsplit_once('@')?;
    let name = name.split('+').next().filter(|name| !name.is_empty()).unwrap_or(name);
    let domain = match domain.is_ascii() {
        true => domain.to_owned(),
        false => url::Host::parse(domain).ok()?.to_string(),
    };
    Some(match domain.trim_end_matches('.') {
        "gmail.com" | "googlemail.com" => format!("{}@gmail.com", name.replace('.', "")),
        domain => format!("{name}@{domain}"),
    })
}

/// Of an address, its mailbox's. Any other text, such as a buyer's id, counts exactly.
pub fn key_of(text: &str) -> MailboxKey {
    Buyer::key_of("mailbox", mailbox_of(text).as_deref().unwrap_or(text))
}

/// A block list with any of these keeps the buyer out.
pub fn keys_of(buyer: &Buyer) -> impl Iterator<Item = MailboxKey> {
    [&buyer.id].into_iter().chain(&buyer.email).map(|text| key_of(text))
}

/// What the sale's rules ask this buyer to hold. One without an address has nothing to share.
pub fn claim(rules: &Rules, buyer: &Buyer, holder: BuyerKey) -> Option<Claim> {
    let address = buyer.email.as_deref().filter(|_| rules.is_one_per_mailbox())?;
    Some(Claim { mailbox: key_of(address), holder })
}

/// An invitation is to one spelling, so that a family may be invited with plus-tags.
pub fn invitation(address: &str, holder: BuyerKey) -> Claim {
    Claim { mailbox: Buyer::key_of("invitation", &address.trim().to_lowercase()), holder }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_mailbox_agree() {
        for (address, mailbox) in [
            (" Ann.Smith+drop+2@GoogleMail.com", "annsmith@gmail.com"),
            ("a.n.n.smith@gmail.com.", "annsmith@gmail.com"),
            ("ann.smith+1@example.com", "ann.smith@example.com"),
            ("ann@BÜCHER.example", "ann@xn--bcher-kva.example"),
            ("ann@ｇｍａｉｌ.com", "ann@gmail.com"),
            ("+49170@example.com", "+49170@example.com"),
            ("a.nn@gmail.com.example", "a.nn@gmail.com.example"),
        ] {
            assert_eq!(mailbox_of(address).unwrap(), mailbox);
        }
    }

    #[test]
    fn an_id_counts_exactly() {
        assert_ne!(key_of("Ann+1"), key_of("ann+1"));
        assert_ne!(key_of("ann+1"), key_of("ann+2"));
    }
}
