//! Buyers in one sale who may be one person.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Id;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct LookAlikes {
    /// The strongest sign first, and then the largest group.
    pub items: Vec<LookAlikeGroup>,
    /// What is missing from the report, in words.
    pub incomplete: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LookAlikeGroup {
    #[schema(pattern = "^(card|address|phone|sign_in_address)$")]
    pub shares: String,
    pub value: String,
    /// How many buyers share it. `members` has the first 200.
    pub size: usize,
    pub members: Vec<LookAlike>,
}

/// A buyer with a live order or an open entry.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LookAlike {
    pub buyer: String,
    pub email: Option<String>,
    /// Null for an entry.
    pub order_id: Option<Id>,
    /// The order's or the entry's.
    pub status: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Expulsion {
    /// Subjects of the shop's JWTs, or local accounts' ids.
    #[schema(min_items = 1, max_items = 200)]
    pub buyers: Vec<String>,
    /// Blocks them in every sale.
    #[serde(default)]
    pub whole_shop: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Expelled {
    pub blocked: usize,
    /// Unpaid orders.
    pub cancelled: usize,
    /// Paid orders.
    pub refunded: usize,
    /// Entries.
    pub withdrawn: usize,
    /// Orders that are fulfilled, and whatever else could not be ended.
    pub left: usize,
}
