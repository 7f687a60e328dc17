//! A spreadsheet of sales: bytes become text, a table, and then the sales of one request.

mod columns;
mod exports;
mod options;
mod refusals;
mod sales;
mod sheet;
mod table;
mod terms;
#[cfg(test)]
mod tests;

pub use options::{Options, with_flags, without_flags};
pub use sales::Sale;
pub use sheet::SaleSheet;
