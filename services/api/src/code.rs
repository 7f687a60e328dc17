//! Codes that are shown to a buyer, and presented at a door or a till.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{operator_order::OperatorOrderView, order::CodeView, scalars::Id};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PicturedCodes {
    pub items: Vec<PicturedCode>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PicturedCode {
    #[serde(flatten)]
    pub code: CodeView,
    /// A `data:` address of the QR code, in SVG. It holds the code and nothing else.
    pub qr: String,
}

/// A code goes in a body, so that no proxy logs it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Presented {
    /// A generated code may be typed in lower case and without its dashes.
    pub code: String,
    /// With it, a code of another sale is not found.
    pub sale_id: Option<Id>,
    /// Names one redemption, so that it is safe to send again.
    pub reference: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CodeWithOrder {
    #[serde(flatten)]
    pub code: CodeView,
    pub order: OperatorOrderView,
}
