//! `seckill sale`.

mod checkout;
mod create;
mod edit;
mod export;
mod ids;
mod import;
mod messages;
mod rules;
mod setting;
mod show;
mod variants;
mod verbs;

pub use ids::variant_id;
pub use verbs::Sale;
pub(crate) use {export::save, show::sales as print_sales};
