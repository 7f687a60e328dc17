use async_trait::async_trait;

use crate::transport::SendError;

pub struct Mail {
    /// Letters, digits, `-` and `_`; the same for every attempt at this mail.
    pub id: String,
    pub from: String,
    pub to: String,
    /// The whole message, as RFC 5322 has it.
    pub content: Vec<u8>,
}

#[async_trait]
pub trait Mailer: Send + Sync {
    /// `Ok` once somebody else is responsible for the mail. Ends in bounded time.
    async fn send(&self, mail: &Mail) -> Result<(), SendError>;

    /// Whether its mail reaches nobody.
    fn is_folder(&self) -> bool {
        false
    }
}
