//! A second model, for exchanges: two variants of one unit each, and an order for the first that an
//! operator exchanges while others buy. What the first model shows about the queue and about racing
//! followers is taken as given, so no message is lost here and one follower applies the log.

mod exchanges;
mod gate;
mod guarantees;
mod parties;
mod world;

pub(crate) use self::{
    exchanges::Exchanges,
    guarantees::{guarantees, situations},
};
