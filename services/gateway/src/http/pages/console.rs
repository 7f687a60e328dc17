//! The console's pages hold no data, so anybody may fetch them.

use std::sync::Arc;

use axum::{
    response::Redirect,
    routing::{MethodRouter, get},
};

use super::site::{ConsoleLayout, Site, Sites, fixed, fragment, html};
use crate::app::App;

/// Each with its path.
pub fn pages(sites: &Arc<Sites>) -> impl Iterator<Item = (&'static str, MethodRouter<Arc<App>>)> {
    macro_rules! pages {
        ($($path:literal => $title:literal, $template:literal, $script:literal;)+) => {
            [$(($path, fixed(sites, ($template, $title), |site| {
                let main = fragment!($template, site, $title);
                html(ConsoleLayout { site, title: $title, script: $script, main })
            }))),+]
};
    }
    let pages = pages! {
        "/admin" => "admin-overview", "console/overview.html", "console/overview.js";
        "/admin/shop" => "admin-shop", "console/shop.html", "console/shop.js";
        "/admin/health" => "admin-health", "console/health.html", "console/health-page.js";
        "/admin/pictures" => "admin-unused-pictures", "console/pictures.html", "console/pictures.js";
        "/admin/sales" => "admin-sales", "console/sales.html", "console/sales.js";
        "/admin/sales/import" => "admin-import-sales", "console/import.html", "console/import.js";
        "/admin/sales/{sale}/report" => "admin-report", "console/sale-report.html", "console/sale-report.js";
        "/admin/sign-in" => "admin-sign-in", "console/sign-in.html", "console/sign-in.js";
        "/admin/sales/new" => "admin-new-sale", "console/sale-form.html", "console/sale-form.js";
        "/admin/sales/{sale}" => "admin-sale", "console/live.html", "console/live.js";
        "/admin/sales/{sale}/edit" => "admin-edit-sale", "console/sale-form.html", "console/sale-form.js";
        "/admin/sales/{sale}/orders" => "admin-orders", "console/orders.html", "console/orders.js";
        "/admin/sales/{sale}/orders/{order}" => "admin-order", "console/order.html", "console/order.js";
        "/admin/sales/{sale}/entries" => "admin-entries", "console/entries.html", "console/entries.js";
        "/admin/sales/{sale}/lists" => "admin-lists", "console/lists.html", "console/lists.js";
        "/admin/sales/{sale}/look-alikes" => "admin-look-alikes", "console/look-alikes.html", "console/look-alikes.js";
        "/admin/shop/blocked" => "admin-shop-blocks", "console/lists.html", "console/lists.js";
        "/admin/sales/{sale}/messages" => "admin-write-to-people", "console/messages.html", "console/messages.js";
        "/admin/sales/{sale}/parcels" => "admin-parcels", "console/parcels.html", "console/parcels.js";
        "/admin/campaigns" => "admin-campaigns", "console/campaigns.html", "console/campaigns.js";
        "/admin/campaigns/{campaign}" => "admin-campaign", "console/campaign.html", "console/campaign.js";
        "/admin/codes" => "admin-door", "console/codes.html", "console/codes.js";
        "/admin/items" => "admin-items", "console/items.html", "console/items.js";
        "/admin/items/new" => "admin-new-item", "console/item-form.html", "console/item-form.js";
        "/admin/items/{item}" => "admin-edit-item", "console/item-form.html", "console/item-form.js";
        "/admin/orders" => "admin-orders", "console/orders.html", "console/orders.js";
        "/admin/refunds" => "admin-refunds-due", "console/orders.html", "console/orders.js";
        "/admin/report" => "admin-report", "console/report.html", "console/report.js";
        "/admin/deliveries" => "admin-messages", "console/deliveries.html", "console/deliveries.js";
        "/admin/log" => "admin-operator-log", "console/log.html", "console/log.js";
        "/admin/operators" => "admin-operators", "console/operators.html", "console/operators.js";
    };
    pages.into_iter().chain([("/admin/", get(async || Redirect::permanent("/admin")))])
}
