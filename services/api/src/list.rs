//! A sale's invitation list, block list and uploaded codes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ListChange {
    /// The values in the file, repeats included.
    pub read: usize,
    /// Those that were new to the list, or were taken off it.
    pub changed: i64,
    /// Of the list, now.
    pub size: i64,
    #[serde(default)]
    pub understood: crate::UnderstoodView,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ListPage {
    pub items: Vec<String>,
    #[schema(required)]
    pub next: Option<String>,
    pub size: i64,
}
