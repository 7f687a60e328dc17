//! `seckill sale import`.

mod args;
mod report;
mod run;

pub use args::Args;
pub use run::run;
