use std::sync::Arc;

use askama::Template;
use axum::{
    extract::State,
    http::HeaderMap,
    response::Html,
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use seckill_domain::{Item, ItemId, Sale, SaleId};
use seckill_platform::links;
use seckill_text::{language::Language, markdown};

use super::{
    file::File,
    message::Reader,
    site::{LinkPreview, ShopLayout, Site, Sites, fixed, fragment, html},
    state::PageState,
    words,
};
use crate::{
    app::{App, find_sale},
    http::extract::Params,
    http::sales::PreviewKey,
    http::{extract::SaleInPath, problem::Answer},
};

const PREVIEW_CHARS: usize = 200;

#[derive(Template)]
#[template(path = "shop/sale.html")]
struct SalePage<'a> {
    id: SaleId,
    item: &'a Item,
    /// By item, if they are Markdown.
    descriptions: Vec<(ItemId, String)>,
}

macro_rules! pages {
    ($($name:ident => $title:literal, $template:literal, $script:literal;)+) => {$(
        pub fn $name(sites: &Arc<Sites>) -> MethodRouter<Arc<App>> {
            fixed(sites, ($template, $title), |site| {
                let main = fragment!($template, site, $title);
                html(ShopLayout { site, title: $title, script: $script, language: None, preview: None, main })
            })
        }
    )+};
}

pages! {
    sales => "Sales", "shop/sales.html", "shop/sales.js";
    campaign => "Sales", "shop/campaign.html", "shop/campaign.js";
    orders => "My orders", "shop/orders.html", "shop/orders.js";
    sign_in => "Sign in", "shop/sign-in.html", "shop/account.js";
    profile => "My account", "shop/profile.html", "shop/profile.js";
    forgot_password => "Forgot your password?", "shop/forgot-password.html", "shop/account.js";
    register => "Create an account", "shop/register.html", "shop/account.js";
}

pub fn sale() -> MethodRouter<PageState> {
    get(
        async |State(PageState { app, .. }),
               reader: Reader,
               id: Answer<SaleInPath>,
               request: HeaderMap| {
            let found: Answer<_> = async { Ok(find_sale::visible(&app, id?.0).await?) }.await;
            match found {
                Ok(sale) => {
                    let page =
                        sale_page(&reader.1, app.public_url.as_deref(), &sale.snapshot().sale);
                    reader.1.respond(&page, &request)
                }
                Err(problem) => reader.failure(problem).into_response(),
            }
        },
    )
}

fn link_preview(sale: &Sale, public_url: Option<&str>) -> LinkPreview {
    let text = &sale.item.description;
    let text = if sale.terms.rules.has_markdown { &markdown::to_plain(text) } else { text };
    LinkPreview {
        text: text.chars().take(PREVIEW_CHARS).collect(),
        image_url: sale.picture().and_then(|address| links::whole(address, public_url)),
    }
}

pub fn embedded(sites: &Arc<Sites>) -> MethodRouter<Arc<App>> {
    #[derive(Template)]
    #[template(path = "shop/embedded.html")]
    struct Embedded<'a> {
        site: &'a Site,
        title: &'a str,
        script: &'a str,
    }
    let sites = sites.clone();
    get(async move |request: HeaderMap| {
        let site = sites.current();
        let page = site.fixed_page(("shop/embedded.html", ""), |site| {
            html(Embedded { site, title: "Sale", script: "shop/embedded.js" })
        });
        site.respond_for_frames(&page, &request)
    })
}

fn sale_layout<'a>(site: &'a Site, sale: &'a Sale, preview: Option<LinkPreview>) -> ShopLayout<'a> {
    let items = [&sale.item].into_iter().chain(&sale.items);
    let marked_up =
        items.filter(|item| sale.terms.rules.has_markdown && !item.description.is_empty());
    let descriptions =
        marked_up.map(|item| (item.id, markdown::to_html(&item.description))).collect();
    let main = SalePage { id: sale.id, item: &sale.item, descriptions }.to_string();
    ShopLayout {
        site,
        title: &sale.item.name,
        script: "shop/sale.js",
        language: None,
        preview,
        main,
    }
}

fn sale_page(site: &Site, public_url: Option<&str>, sale: &Sale) -> Arc<File> {
    let texts = (&sale.item, &sale.items, sale.terms.rules.has_markdown);
    let cached =
        site.sale_pages.get(&sale.id).filter(|page| (&page.0.0, &page.0.1, page.0.2) == texts);
    cached.map(|page| page.1.clone()).unwrap_or_else(|| {
        let page = html(sale_layout(site, sale, Some(link_preview(sale, public_url))));
        site.sale_pages
            .insert(sale.id, Arc::new(((texts.0.clone(), texts.1.clone(), texts.2), page.clone())));
        page
    })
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
