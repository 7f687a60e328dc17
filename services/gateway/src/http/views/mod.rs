//! What the API shows.

mod entry;
mod order;
mod rules;
mod sale;
mod scalars;

use axum::{
    body::Body,
    http::{HeaderValue, StatusCode, header::CONTENT_TYPE},
    response::Response,
};
pub use entry::{EntryView, OperatorEntryView};
pub use order::{CodeView, OperatorOrderView, OrderView};
pub use rules::{ChallengeRule, CodesView, EligibilityView, KindView, RoomView};
pub use sale::{ItemView, SaleView, VisibilityView};
pub use scalars::{Id, Time};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Page<T> {
    items: Vec<T>,
    /// Pass it as `after` for the next page; null on the last.
    #[schema(required)]
    next: Option<Id>,
}

impl<T> Page<T> {
    /// `rows` has more than `limit` if another page follows.
    pub fn of<R>(
        mut rows: Vec<R>,
        limit: usize,
        id: fn(&R) -> i64,
        view: impl FnMut(R) -> T,
    ) -> Self {
        let is_last = rows.len() <= limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| !is_last).map(|row| Id(id(row)));
        Self { items: rows.into_iter().map(view).collect(), next }
    }
}

/// For answers that a crowd gets: axum's `Json` grows its buffer in small steps.
pub fn json_response(
    status: StatusCode,
    content_type: &'static str,
    view: &impl Serialize,
) -> Response {
    let mut body = Vec::with_capacity(512);
    // Views hold nothing that JSON cannot.
    let _ = serde_json::to_writer(&mut body, view);
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
