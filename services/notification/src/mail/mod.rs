//! Mail for order events and for accounts.

mod announcement;
mod email;
mod letterhead;
mod message;
mod sender;
mod settings;
mod tickets;
mod transport;

pub use letterhead::LetterheadSource;
pub use sender::Sender;
pub use settings::MailSettings;
pub use transport::MailTransport;
