//! Tables as spreadsheets save them: bytes become text, text becomes rows, and cells become values.

pub mod cells;
pub mod currency;
pub mod encoding;
pub mod mistakes;
pub mod numbers;
pub mod records;
pub mod times;
