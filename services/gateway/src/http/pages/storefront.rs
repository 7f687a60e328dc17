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
use seckill_text::language::Language;

use super::{
    file::File,
    message::Reader,
    site::{LinkPreview, ShopLayout, Site, fixed, fragment, html},
    state::PageState,
    words,
};
use crate::{
    app::{App, find_sale},
    http::extract::Params,
    http::sales::PreviewKey,
    http::{extract::SaleInPath, problem::Answer},
};

const MAX_SALE_PAGES: u64 = 1_000;
const PREVIEW_CHARS: usize = 200;

/// By sale, each with the items that it was rendered from.
type SalePages = Cache<SaleId, Arc<((Item, Vec<Item>), Arc<File>)>>;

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
            fixed(site, ShopLayout { site, title: $title, script: $script, language: None, preview: None, main })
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
                Ok(sale) => sale_page(
                    &site,
                    app.public_url.as_deref(),
                    &pages,
                    &sale.snapshot().sale,
                    &request,
                ),
                Err(problem) => reader.failure(problem).into_response(),
            }
        },
    )
}

fn link_preview(sale: &Sale, public_url: Option<&str>) -> LinkPreview {
    let picture =
        [&sale.item].into_iter().chain(&sale.items).find_map(|item| item.image_url.as_deref());
    let whole = |url: &str| {
        if url.starts_with('/') { Some(format!("{}{url}", public_url?)) } else { Some(url.into()) }
    };
    LinkPreview {
        text: sale.item.description.chars().take(PREVIEW_CHARS).collect(),
        image_url: picture.and_then(whole),
    }
}

pub fn embedded(site: &Arc<Site>) -> MethodRouter<Arc<App>> {
    #[derive(Template)]
    #[template(path = "shop/embedded.html")]
    struct Embedded<'a> {
        site: &'a Site,
        title: &'a str,
        script: &'a str,
    }
    let (page, site) =
        (html(Embedded { site, title: "Sale", script: "shop/embedded.js" }), site.clone());
    get(async move |request: HeaderMap| site.respond_for_frames(&page, &request))
}

fn sale_layout<'a>(site: &'a Site, sale: &'a Sale, preview: Option<LinkPreview>) -> ShopLayout<'a> {
    let main = SalePage { id: sale.id, item: &sale.item }.to_string();
    ShopLayout {
        site,
        title: &sale.item.name,
        script: "shop/sale.js",
        language: None,
        preview,
        main,
    }
}

fn sale_page(
    site: &Site,
    public_url: Option<&str>,
    pages: &SalePages,
    sale: &Sale,
    request: &HeaderMap,
) -> Response {
    let (id, item) = (sale.id, &sale.item);
    let page = pages
        .get(&id)
        .filter(|page| (&page.0.0, &page.0.1) == (item, &sale.items))
        .unwrap_or_else(|| {
            let layout = sale_layout(site, sale, Some(link_preview(sale, public_url)));
            let page = Arc::new(((item.clone(), sale.items.clone()), html(layout)));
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
    let (site, layout) = (&reader.1, sale_layout(&reader.1, &sale, None));
    site.guard(Html(words::fill_in(&layout.to_string(), Language::english())).into_response())
}
