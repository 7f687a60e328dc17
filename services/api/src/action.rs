//! The log of what operators did.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = OperatorAction)]
pub struct ActionView {
    pub id: Id,
    pub at: Time,
    pub operator: String,
    #[schema(example = "order.refund")]
    pub action: String,
    pub sale_id: Option<Id>,
    pub order_id: Option<Id>,
    pub detail: String,
}
