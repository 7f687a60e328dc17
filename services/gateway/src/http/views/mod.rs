//! What the API shows.

mod order;
mod sale;
mod scalars;

pub use order::{OperatorOrderView, OrderView};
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
