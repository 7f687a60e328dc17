//! The console's pages hold no data, so anybody may fetch them.

use std::sync::Arc;

use axum::{
    response::Redirect,
    routing::{MethodRouter, get},
};

use super::site::{ConsoleLayout, Site, fixed, fragment};
use crate::app::App;

/// Each with its path.
pub fn pages(site: &Arc<Site>) -> impl Iterator<Item = (&'static str, MethodRouter<Arc<App>>)> {
    macro_rules! pages {
        ($($path:literal => $title:literal, $template:literal, $script:literal;)+) => {
            [$(($path, fixed(site, ConsoleLayout {
                site,
                title: $title,
                script: $script,
                main: fragment!($template, site, $title),
            }))),+]
        };
    }
    let pages = pages! {
        "/admin" => "Sales", "console/sales.html", "console/sales.js";
        "/admin/sign-in" => "Sign in", "console/sign-in.html", "console/sign-in.js";
        "/admin/sales/new" => "New sale", "console/sale-form.html", "console/sale-form.js";
        "/admin/sales/{sale}" => "Sale", "console/live.html", "console/live.js";
        "/admin/sales/{sale}/edit" => "Edit the sale", "console/sale-form.html", "console/sale-form.js";
        "/admin/sales/{sale}/orders" => "Orders", "console/orders.html", "console/orders.js";
        "/admin/sales/{sale}/orders/{order}" => "Order", "console/order.html", "console/order.js";
        "/admin/sales/{sale}/entries" => "Entries", "console/entries.html", "console/entries.js";
        "/admin/sales/{sale}/lists" => "Lists", "console/lists.html", "console/lists.js";
        "/admin/sales/{sale}/messages" => "Write to people", "console/messages.html", "console/messages.js";
        "/admin/sales/{sale}/parcels" => "Parcels", "console/parcels.html", "console/parcels.js";
        "/admin/campaigns" => "Campaigns", "console/campaigns.html", "console/campaigns.js";
        "/admin/campaigns/{campaign}" => "Campaign", "console/campaign.html", "console/campaign.js";
        "/admin/codes" => "Door", "console/codes.html", "console/codes.js";
        "/admin/items" => "Items", "console/items.html", "console/items.js";
        "/admin/items/new" => "New item", "console/item-form.html", "console/item-form.js";
        "/admin/items/{item}" => "Edit the item", "console/item-form.html", "console/item-form.js";
        "/admin/orders" => "Orders", "console/orders.html", "console/orders.js";
        "/admin/refunds" => "Refunds due", "console/orders.html", "console/orders.js";
        "/admin/report" => "Report", "console/report.html", "console/report.js";
        "/admin/deliveries" => "Messages", "console/deliveries.html", "console/deliveries.js";
        "/admin/log" => "Operator log", "console/log.html", "console/log.js";
        "/admin/operators" => "Operators", "console/operators.html", "console/operators.js";
    };
    pages.into_iter().chain([("/admin/", get(async || Redirect::permanent("/admin")))])
}
