//! What the product is measured against.

mod bare;
mod server;
mod smtp_sink;
mod textbook;

pub(crate) use bare::BareServer;
pub use smtp_sink::serve_smtp_sink;
pub use textbook::Textbook;
