//! `seckill orders`.

mod show;
mod verbs;

pub use verbs::Orders;
