//! The operators' routes.

mod audit;
mod items;
mod orders;
mod sales;

use std::sync::Arc;

use utoipa_axum::{router::OpenApiRouter, routes};

use super::App;

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(items::create_item))
        .routes(routes!(sales::create_sale, sales::list_all_sales))
        .routes(routes!(sales::get_any_sale))
        .routes(routes!(orders::list_sale_orders))
        .routes(routes!(audit::audit))
        .routes(routes!(audit::repair))
}
