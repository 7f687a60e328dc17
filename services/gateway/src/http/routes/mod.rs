//! The route table, from which come the router, the fast path, the limits and the OpenAPI document.

mod route;
mod router;
mod table;

#[cfg(test)]
pub use route::Route;
pub use router::Routes;
pub use table::{Table, table};
