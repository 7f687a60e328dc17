//! A run's report, as JSON, text and HTML.

mod charts;
mod figures;
mod html;
mod text;

pub use figures::Report;
