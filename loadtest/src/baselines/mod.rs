//! What the product is measured against, and with.

mod bare;
mod server;
mod smtp_sink;
mod textbook;
mod webhook_sink;

pub(crate) use bare::BareServer;
pub use smtp_sink::{serve_smtp_sink, take_mails};
pub use textbook::Textbook;
pub use webhook_sink::take_webhooks;
