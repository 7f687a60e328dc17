//! `seckill sale import`: bytes become text, a table, and then the sales of one request.

mod args;
mod columns;
mod report;
mod run;
mod sales;
mod submit;
mod table;
mod terms;
#[cfg(test)]
mod tests;

pub use args::Args;
pub use run::run;
