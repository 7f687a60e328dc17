//! Ids of items, sales, variants and tickets.

/// Random, so that an unlisted sale cannot be guessed, and always 18 digits long.
pub fn new_id() -> i64 {
    rand::random_range(10_i64.pow(17)..10_i64.pow(18))
}
