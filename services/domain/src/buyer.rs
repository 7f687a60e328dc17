use crate::names::named_enum;

/// A hash that stands for a buyer at the gate, in orders and in logs. It names nobody.
///
/// Tables, Redis keys and messages call it `holder`.
pub type BuyerKey = [u8; 16];

named_enum!(BuyerKind {
    /// The id is a local account's.
    Account => "account",
    /// The id is the subject of the shop's JWT.
    Shop => "shop",
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buyer {
    pub kind: BuyerKind,
    /// Empty once the buyer is erased.
    pub id: String,
    pub email: Option<String>,
    pub locale: Option<String>,
}

impl Buyer {
    pub fn key(&self) -> BuyerKey {
        Self::key_of(self.kind.name(), &self.id)
    }

    /// A stored format. The kind's name is part of it, so that no JWT's subject can pose as a local
    /// account.
    pub fn key_of(kind: &str, id: &str) -> BuyerKey {
        let mut hasher = blake3::Hasher::new();
        hasher.update(kind.as_bytes()).update(b":").update(id.as_bytes());
        hasher.finalize().as_bytes().first_chunk().copied().unwrap_or_default()
    }
}
