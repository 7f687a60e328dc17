//! Sending what is due. A worker gives its lanes turns, and all turns share one receiver's throttle.

mod pace;
mod receivers;
mod subjects;
mod throttle;
mod turn;
mod worker;

pub use receivers::{Receiver, Receivers};
pub use turn::Sending;
pub use worker::keep_sending;
