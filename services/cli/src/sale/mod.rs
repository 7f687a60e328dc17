//! `seckill sale`.

mod checkout;
mod create;
mod edit;
mod export;
mod ids;
mod import;
mod rules;
mod show;
mod verbs;

pub use ids::variant_id;
pub use verbs::Sale;
