//! A buyer's personal data: showing it to operators, and erasing it.

use seckill_domain::Buyer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An erased buyer has neither.
pub fn id_and_email(buyer: Option<Buyer>) -> (Option<String>, Option<String>) {
    buyer.map_or((None, None), |buyer| (Some(buyer.id).filter(|id| !id.is_empty()), buyer.email))
}

/// Give one of the two.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Whom {
    /// The subject of the shop's JWT, or a local account's id.
    pub buyer: Option<String>,
    /// Every buyer who has used this address.
    pub email: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Erased {
    pub orders: i64,
    pub accounts: usize,
}
