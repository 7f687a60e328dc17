//! Passes, and the waiting room that hands them out.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct PassRequest {
    /// A solved challenge: ALTCHA's payload in base64, or a picture's `token`, a colon and its letters.
    /// A waiting room needs it only for the first request.
    pub proof: Option<String>,
    /// With it, a waiting room keeps a unit of this variant for the turn, and says when it is gone.
    pub variant_id: Option<Id>,
    /// Opens a presale. Capitals and small letters count alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access_code: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Pass {
    pub pass: String,
    pub expires_at: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PlaceInLine {
    /// 1 is next. Before the start it is the number who wait, since the shuffle could put anybody last.
    pub position: i64,
    /// When to ask again. Asking more often gains nothing.
    pub retry_after_secs: i64,
    /// Whether the sale has started, so that `position` is the buyer's own.
    pub started: bool,
    /// Nothing is left, and the line now leads to the waiting list.
    pub sold_out: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RoomCounts {
    /// Everybody who has taken a place.
    pub arrived: i64,
    /// Those who are still to be called.
    pub in_line: i64,
}

/// A picture with letters to type. It is good for one answer.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Captcha {
    pub kind: crate::ChallengeKind,
    /// A PNG, as a `data:` URL.
    pub image: String,
    pub token: String,
    pub expires_at: Time,
}
