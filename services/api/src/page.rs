//! One page of a list.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Id;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass it as `after` for the next page; null on the last.
    #[schema(required)]
    pub next: Option<Id>,
}

impl<T> Page<T> {
    /// `rows` has more than `limit` if another page follows.
    pub fn of<R, I: Into<Id>>(
        mut rows: Vec<R>,
        limit: usize,
        id: fn(&R) -> I,
        view: impl FnMut(R) -> T,
    ) -> Self {
        let is_last = rows.len() <= limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| !is_last).map(|row| id(row).into());
        Self { items: rows.into_iter().map(view).collect(), next }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_names_its_last_row_only_if_another_page_follows() {
        let page = |rows: Vec<i64>| {
            let Page { items, next } = Page::of(rows, 2, |row| *row, |row| row);
            (items, next)
        };
        assert_eq!(page(vec![4, 5, 6]), (vec![4, 5], Some(Id(5))));
        assert_eq!(page(vec![4, 5]), (vec![4, 5], None));
    }
}
