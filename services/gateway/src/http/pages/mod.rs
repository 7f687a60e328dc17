//! The storefront and the console. Their pages are the same for everybody, and their scripts get all
//! that is personal or live from the API. Only those that links in mails lead to are made one by one.

mod account_links;
mod assets;
mod brand;
mod console;
mod file;
mod message;
mod order_links;
mod site;
mod storefront;

use std::sync::Arc;

use axum::{Router, routing::get};
pub use brand::{Brand, Colour};
pub use message::not_found;
use seckill_platform::links;
pub use site::Site;

use super::App;
use crate::Checkout;

/// Put before an order's path.
pub const SANDBOX: &str = "/sandbox";

pub fn routes(app: &App) -> Router<Arc<App>> {
    let order = "/sales/{sale}/orders/{order}";
    let mut routes = storefront::routes(&app.site)
        .merge(console::routes(&app.site))
        .route("/assets/{*name}", get(assets::serve))
        .route(order, get(order_links::show))
        .route(
            links::VERIFY_EMAIL_PATH,
            get(account_links::offer_verification).post(account_links::verify),
        )
        .route(
            links::RESET_PASSWORD_PATH,
            get(account_links::offer_reset).post(account_links::reset),
        );
    if matches!(app.checkout, Checkout::Sandbox) {
        let sandbox = get(order_links::offer_sandbox).post(order_links::pay_in_sandbox);
        routes = routes.route(&format!("{SANDBOX}{order}"), sandbox);
    }
    routes
}
