//! The sizes that every service agrees on.

pub const MAX_BUYER_ID_BYTES: usize = 255;
pub const MAX_EMAIL_BYTES: usize = 254;
pub const MAX_CODE_BYTES: usize = 200;
pub const MAX_LOCALE_BYTES: usize = 35;
/// The most units in one order.
pub const MAX_QUANTITY: i64 = 1_000;
/// The most ids that one call may ask for, and the most rows that a list returns.
pub const MAX_PAGE: usize = 1_000;
/// The most values in one change to a list.
pub const MAX_LIST_CHANGE: usize = 100_000;
