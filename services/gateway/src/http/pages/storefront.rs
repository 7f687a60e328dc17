use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, Response},
    routing::get,
};
use moka::sync::Cache;
use seckill_proto::Item;

use super::{
    file::File,
    message::Reader,
    site::{ShopLayout, Site, fixed, fragment, html},
};
use crate::http::{App, AppState, extract::VisibleSale, problem::Answer};

const MAX_SALE_PAGES: u64 = 1_000;

/// By sale, each with the item that it was rendered from.
type SalePages = Cache<i64, Arc<(Item, Arc<File>)>>;

#[derive(Template)]
#[template(path = "shop/sale.html")]
struct SalePage<'a> {
    id: i64,
    item: &'a Item,
}

pub fn routes(site: &Site) -> Router<Arc<App>> {
    macro_rules! page {
        ($title:literal, $template:literal, $script:literal) => {
            fixed(ShopLayout {
                site,
                title: $title,
                script: $script,
                language: None,
                main: fragment!($template, site, $title),
            })
        };
    }
    let sale_pages = Cache::new(MAX_SALE_PAGES);
    let sale = async move |State(app): AppState,
                           reader: Reader,
                           sale: Answer<VisibleSale>,
                           request: HeaderMap| match sale {
        Ok(sale) => sale_page(&app.site, &sale_pages, &sale, &request),
        Err(problem) => reader.failure(&problem).into_response(),
    };
    let mut routes = Router::new()
        .route("/", page!("Sales", "shop/sales.html", "shop/sales.js"))
        .route("/sales/{sale}", get(sale))
        .route("/orders", page!("My orders", "shop/orders.html", "shop/orders.js"))
        .route("/sign-in", page!("Sign in", "shop/sign-in.html", "shop/account.js"))
        .route(
            "/forgot-password",
            page!("Forgot your password?", "shop/forgot-password.html", "shop/account.js"),
        );
    if site.registration_is_open {
        routes = routes.route(
            "/register",
            page!("Create an account", "shop/register.html", "shop/account.js"),
        );
    }
    routes
}

fn sale_page(
    site: &Site,
    pages: &SalePages,
    VisibleSale(desk): &VisibleSale,
    request: &HeaderMap,
) -> Response {
    let (id, offer, no_item) = (desk.sale_id(), desk.offer(), Item::default());
    let item = offer.sale.item.as_ref().unwrap_or(&no_item);
    let page = pages.get(&id).filter(|page| page.0 == *item).unwrap_or_else(|| {
        let main = SalePage { id, item }.to_string();
        let layout =
            ShopLayout { site, title: &item.name, script: "shop/sale.js", language: None, main };
        let page = Arc::new((item.clone(), html(layout)));
        pages.insert(id, page.clone());
        page
    });
    site.respond(&page.1, request)
}
