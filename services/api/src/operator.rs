//! Named operators.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    patch::nullable,
    scalars::{Id, Time},
};

/// `support` may only read. `door` may only check and redeem codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Role)]
pub enum RoleView {
    Admin,
    Support,
    Door,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Operator)]
pub struct OperatorView {
    pub name: String,
    pub role: RoleView,
    /// Null for `admin`, whose token is `SECKILL_ADMIN_TOKEN`.
    pub created_at: Option<Time>,
    /// Only in the answer that makes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Of a door: the only sale whose codes it may see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sale_id: Option<Id>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Operators {
    pub items: Vec<OperatorView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOperator {
    /// As the log will show it.
    pub name: String,
    pub role: RoleView,
    /// Of a door: the only sale whose codes it may see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sale_id: Option<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OperatorPatch {
    pub role: RoleView,
    /// Of a door: the only sale whose codes it may see, or null for all. Left out, it stays as it is.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub sale_id: Option<Option<Id>>,
}
