//! The one reader of tables: a file becomes rows, and the rows a table under its header.

mod csv_rows;
pub mod headings;
pub mod mistakes;
mod ods;
pub mod rows;
mod shown;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod workbook;
mod xlsx;

pub use table::{FileOptions, Table};
