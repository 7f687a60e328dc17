//! Mail for order events and for accounts.

mod email;
mod message;
mod sender;
mod settings;
mod transport;

pub use sender::Sender;
pub use settings::MailSettings;
pub use transport::MailTransport;
