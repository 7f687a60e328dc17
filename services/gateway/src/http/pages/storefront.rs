use std::sync::Arc;

use askama::Template;
use axum::{
    extract::State,
    http::HeaderMap,
    response::Html,
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use moka::sync::Cache;
use seckill_domain::{Item, Sale, SaleId};

use super::{
    file::File,
    message::Reader,
    site::{ShopLayout, Site, fixed, fragment, html},
    state::PageState,
};
use crate::{
    app::{App, find_sale},
    http::extract::Params,
    http::sales::PreviewKey,
    http::{extract::SaleInPath, problem::Answer},
};

const MAX_SALE_PAGES: u64 = 1_000;

/// By sale, each with the item that it was rendered from.
type SalePages = Cache<SaleId, Arc<(Item, Arc<File>)>>;

#[derive(Template)]
#[template(path = "shop/sale.html")]
struct SalePage<'a> {
    id: SaleId,
    item: &'a Item,
}

macro_rules! pages {
    ($($name:ident => $title:literal, $template:literal, $script:literal;)+) => {$(
        pub fn $name(site: &Arc<Site>) -> MethodRouter<Arc<App>> {
            let main = fragment!($template, site, $title);
            fixed(site, ShopLayout { site, title: $title, script: $script, language: None, main })
        }
    )+};
}

pages! {
    sales => "Sales", "shop/sales.html", "shop/sales.js";
    campaign => "Sales", "shop/campaign.html", "shop/campaign.js";
    orders => "My orders", "shop/orders.html", "shop/orders.js";
    sign_in => "Sign in", "shop/sign-in.html", "shop/account.js";
    forgot_password => "Forgot your password?", "shop/forgot-password.html", "shop/account.js";
    register => "Create an account", "shop/register.html", "shop/account.js";
}

pub fn sale() -> MethodRouter<PageState> {
    let pages = Cache::new(MAX_SALE_PAGES);
    get(
        async move |State(PageState { app, site }),
                    reader: Reader,
                    id: Answer<SaleInPath>,
                    request: HeaderMap| {
            let found: Answer<_> = async { Ok(find_sale::visible(&app, id?.0).await?) }.await;
            match found {
                Ok(sale) => sale_page(&site, &pages, &sale.snapshot().sale, &request),
                Err(problem) => reader.failure(problem).into_response(),
            }
        },
    )
}

fn sale_page(site: &Site, pages: &SalePages, sale: &Sale, request: &HeaderMap) -> Response {
    let (id, item) = (sale.id, &sale.item);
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

pub async fn preview(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    id: Answer<SaleInPath>,
    link: Answer<Params<PreviewKey>>,
) -> Response {
    let found: Answer<_> =
        async { Ok(find_sale::previewed(&app, id?.0, &link?.0.key).await?) }.await;
    let sale = match found {
        Ok(sale) => sale.snapshot().sale.clone(),
        Err(problem) => return reader.failure(problem).into_response(),
    };
    let (site, main) = (&reader.1, SalePage { id: sale.id, item: &sale.item }.to_string());
    let layout =
        ShopLayout { site, title: &sale.item.name, script: "shop/sale.js", language: None, main };
    site.guard(Html(layout.to_string()).into_response())
}
