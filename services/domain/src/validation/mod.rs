//! What operators may put in the catalog, and buyers in an account. A refusal starts with the name of the field.

mod catalog;
mod checkout;
mod details;
mod password;
mod rehearsal;
mod rules;

pub use catalog::{
    MAX_PHOTOS, check_added_variant, check_address, check_item, check_retry, check_terms,
    check_variants, require_stock_unfrozen,
};
pub use details::check_details;
pub use password::check_password;
pub use rehearsal::check_rehearsal;
pub use rules::{check_new_rules, check_rules, edited_rules, tidy_rules};
