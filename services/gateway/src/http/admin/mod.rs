//! The operators' routes.

mod audit;
mod buyers;
mod codes;
mod dead_letters;
mod deliveries;
mod entries;
mod exports;
mod health;
mod items;
mod list_file;
mod lists;
mod log;
mod new_sales;
mod operators;
mod order_changes;
mod orders;
mod sales;
mod traffic;

use std::sync::Arc;

pub use operators::OperatorView;
use serde::{Deserialize, Deserializer};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::App;

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(items::create_item, items::list_items))
        .routes(routes!(items::get_item, items::edit_item))
        .routes(routes!(new_sales::create_sale, sales::list_all_sales))
        .routes(routes!(new_sales::import_sales))
        .routes(routes!(sales::get_any_sale, sales::edit_sale))
        .routes(routes!(sales::set_stock))
        .routes(routes!(sales::pause))
        .routes(routes!(sales::resume))
        .routes(routes!(sales::end))
        .routes(routes!(lists::read_list, lists::add_to_list))
        .routes(routes!(lists::remove_from_list))
        .routes(routes!(entries::list_entries))
        .routes(routes!(entries::count_room))
        .routes(routes!(codes::check_code))
        .routes(routes!(codes::redeem_code))
        .routes(routes!(orders::search_orders))
        .routes(routes!(orders::list_sale_orders))
        .routes(routes!(orders::get_order_history))
        .routes(routes!(order_changes::mark_paid))
        .routes(routes!(order_changes::extend))
        .routes(routes!(order_changes::cancel))
        .routes(routes!(order_changes::fulfil))
        .routes(routes!(order_changes::refund))
        .routes(routes!(order_changes::mark_refunded))
        .routes(routes!(order_changes::change_all))
        .routes(routes!(exports::export_orders))
        .routes(routes!(exports::export_payments))
        .routes(routes!(deliveries::list_deliveries))
        .routes(routes!(deliveries::count_deliveries))
        .routes(routes!(deliveries::resend))
        .routes(routes!(dead_letters::list_dead_letters, dead_letters::discard_dead_letters))
        .routes(routes!(buyers::erase_buyer))
        .routes(routes!(log::list_actions))
        .routes(routes!(audit::audit))
        .routes(routes!(audit::repair))
        .routes(routes!(traffic::get_traffic))
        .routes(routes!(health::get_health))
        .routes(routes!(operators::list_operators, operators::add_operator))
        .routes(routes!(operators::set_role, operators::remove_operator))
        .routes(routes!(operators::replace_token))
}

/// For a field of a PATCH that null removes: `Some(None)` is null, and `None` is left out.
fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(field).map(Some)
}
