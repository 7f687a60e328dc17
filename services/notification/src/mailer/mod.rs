//! The seam through which mail leaves.

mod folder;
mod smtp;

use async_trait::async_trait;
pub use folder::FolderMailer;
pub use smtp::SmtpMailer;

pub struct Mail {
    /// Letters, digits, `-` and `_`; the same for every attempt at this mail.
    pub id: String,
    pub from: String,
    pub to: String,
    /// The whole message, as RFC 5322 has it.
    pub content: Vec<u8>,
}

/// The texts hold no personal data: a server's own words are left out, as they name the address.
#[derive(Debug, PartialEq, Eq)]
pub enum SendError {
    /// This mail will never be taken.
    Refused(String),
    /// This mail may be taken later; others may be now.
    Later(String),
    /// No mail is being taken. This one may have got through.
    Unreachable(String),
}

#[async_trait]
pub trait Mailer: Send + Sync {
    /// `Ok` once somebody else is responsible for the mail. Ends in bounded time.
    async fn send(&self, mail: &Mail) -> Result<(), SendError>;
}
