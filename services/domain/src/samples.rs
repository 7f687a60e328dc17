//! Sales for the tests of the buyer's rules.

use crate::{Refusal, Rules, Sale, SaleSnapshot, Terms, Variant, VariantId};

pub const BEFORE: i64 = 99;
pub const DURING: i64 = 100;
pub const AFTER: i64 = 200;
pub const PLENTY: VariantId = VariantId(1);
pub const GONE: VariantId = VariantId(2);

/// Five units of one variant and none of another, at 7 each and up to 2 for a buyer.
pub fn sale(rules: Rules, change: impl FnOnce(&mut Sale)) -> SaleSnapshot {
    let variant = |id, available| Variant { id, price: 7, available, ..Variant::default() };
    let terms = Terms {
        starts_at_ms: DURING,
        ends_at_ms: AFTER,
        max_quantity: 2,
        rules,
        ..Terms::default()
    };
    let mut sale =
        Sale { terms, variants: vec![variant(PLENTY, 5), variant(GONE, 0)], ..Sale::default() };
    change(&mut sale);
    sale.into()
}

pub fn with_rules(rules: Rules) -> SaleSnapshot {
    sale(rules, |_| {})
}

pub fn plain() -> SaleSnapshot {
    with_rules(Rules::default())
}

pub fn code<T>(result: Result<T, Refusal>) -> String {
    result.map_or_else(|refusal| refusal.code().to_owned(), |_| "ok".to_owned())
}
