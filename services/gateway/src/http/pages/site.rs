//! What all pages share: the brand, the assets, the layouts and the headers.

use std::sync::Arc;

use arc_swap::ArcSwap;
use askama::Template;
use axum::{
    http::{HeaderMap, HeaderValue, header},
    response::Response,
    routing::{MethodRouter, get},
};
use moka::sync::Cache;
use seckill_domain::{Item, SaleId, ShopProfile};
use seckill_text::{language::Language, money};

use super::{assets::Assets, brand::Brand, file::File, words};
use crate::{app::App, http::caching::Caching};

const MAX_CACHED_PAGES: u64 = 1_000;

type PageKey = (&'static str, &'static str);

/// What a sale's page is rendered from: its items, and whether their descriptions are Markdown.
pub(super) type SaleTexts = (Item, Vec<Item>, bool);

/// Gives the site for the shop's profile as it is now.
pub struct Sites {
    app: Arc<App>,
    from_settings: Brand,
    pub assets: Arc<Assets>,
    latest: ArcSwap<Site>,
}

pub struct Site {
    pub(super) brand: Brand,
    pub(super) profile: Arc<ShopProfile>,
    pub(super) theme_url: String,
    /// By template and title.
    fixed_pages: Cache<PageKey, Arc<File>>,
    pub(super) sale_pages: Cache<SaleId, Arc<(SaleTexts, Arc<File>)>>,
    pub assets: Arc<Assets>,
    pub(super) registration_is_open: bool,
    /// Each with its id and its name.
    pub(super) buyers_providers: Vec<(String, String)>,
    pub(super) operators_providers: Vec<(String, String)>,
    /// The currencies that do not have two, as `BHD3 JPY0`.
    pub(super) decimals: String,
    /// Those that an address can be in, as `AD AE`.
    countries: String,
    has_providers: bool,
    /// Those that move no real money, as `Stripe, Alipay`.
    providers_in_test_mode: String,
    policy: HeaderValue,
    policy_in_frames: HeaderValue,
}

#[derive(Template)]
#[template(path = "shop/layout.html")]
pub(super) struct ShopLayout<'a> {
    pub site: &'a Site,
    pub title: &'a str,
    pub script: &'a str,
    /// Only if `main` is written in it. Otherwise the browser translates.
    pub language: Option<Language>,
    pub preview: Option<LinkPreview>,
    pub main: String,
}

/// What a chat or a feed shows of a link to the page.
pub(super) struct LinkPreview {
    pub text: String,
    pub image_url: Option<String>,
}

#[derive(Template)]
#[template(path = "console/layout.html")]
pub(super) struct ConsoleLayout<'a> {
    pub site: &'a Site,
    pub title: &'a str,
    pub script: &'a str,
    pub main: String,
}

/// Renders a template that knows only the site and the page's title.
macro_rules! fragment {
    ($path:literal, $site:expr, $title:expr) => {{
        #[derive(askama::Template)]
        #[template(path = $path)]
        #[allow(dead_code)]
        struct Fragment<'a> {
            site: &'a Site,
            title: &'a str,
        }
        Fragment { site: $site, title: $title }.to_string()
    }};
}
pub(super) use fragment;

impl Sites {
    pub fn new(from_settings: Brand, app: Arc<App>) -> Self {
        let assets = Arc::new(Assets::new(&from_settings));
        let latest = ArcSwap::from_pointee(Site::new(&from_settings, assets.clone(), &app));
        Self { app, from_settings, assets, latest }
    }

    pub fn current(&self) -> Arc<Site> {
        if !Arc::ptr_eq(&self.latest.load().profile, &self.app.shop.profile()) {
            self.latest
                .store(Site::new(&self.from_settings, self.assets.clone(), &self.app).into());
        }
        self.latest.load_full()
    }
}

impl Site {
    fn new(from_settings: &Brand, assets: Arc<Assets>, app: &App) -> Self {
        let profile = app.shop.profile();
        let brand = from_settings.with(&profile);
        let providers = &app.payments.providers;
        let in_test_mode: Vec<_> =
            providers.iter().filter(|it| it.is_test()).map(|it| it.kind().title()).collect();
        let cdn =
            brand.asset_url.as_ref().map(|url| format!(" {}", url.origin().ascii_serialization()));
        let cdn = cdn.unwrap_or_default();
        let retry = Assets::inline_script_hash();
        // Pictures and the logo are wherever the operator says, and QR codes come inline.
        let policy = format!(
            "default-src 'none'; script-src 'self' {retry}{cdn}; style-src 'self'{cdn}; img-src 'self' https: http: data:; \
             connect-src 'self'; form-action 'self'; base-uri 'none'"
        );
        let header_of = |policy: String| {
            policy.try_into().unwrap_or(HeaderValue::from_static("default-src 'self'"))
        };
        let signing_in = |operators| {
            app.oidc.serving(operators).map(|it| (it.id().into(), it.name().into())).collect()
        };
        let unusual = money::currencies().filter(|(_, decimals)| *decimals != 2);
        Self {
            theme_url: assets.theme_url(brand.accent),
            assets,
            profile,
            fixed_pages: Cache::new(MAX_CACHED_PAGES),
            sale_pages: Cache::new(MAX_CACHED_PAGES),
            decimals: unusual.map(|(code, decimals)| format!("{code}{decimals} ")).collect(),
            policy: header_of(format!("{policy}; frame-ancestors 'none'")),
            policy_in_frames: header_of(policy),
            brand,
            registration_is_open: app.registration_is_open,
            buyers_providers: signing_in(false),
            operators_providers: signing_in(true),
            countries: seckill_domain::checkout::countries().collect::<Vec<_>>().join(" "),
            has_providers: !providers.is_empty(),
            providers_in_test_mode: in_test_mode.join(", "),
        }
    }

    pub(super) fn logo(&self) -> String {
        self.brand.logo_url.clone().unwrap_or_else(|| self.assets.url("icon.svg"))
    }

    /// It is rendered when it is first asked for.
    pub(super) fn fixed_page(&self, key: PageKey, render: fn(&Self) -> Arc<File>) -> Arc<File> {
        self.fixed_pages.get_with(key, || render(self))
    }

    pub(super) fn guard(&self, mut page: Response) -> Response {
        let headers = page.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, self.policy.clone());
        // An address may hold a key or an unlisted sale's id, which must not reach another site.
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
        page
    }

    /// For a page that holds nothing personal and changes nothing, and so may be in any site's frame.
    pub(super) fn respond_for_frames(&self, page: &File, request: &HeaderMap) -> Response {
        let mut response = self.respond(page, request);
        response
            .headers_mut()
            .insert(header::CONTENT_SECURITY_POLICY, self.policy_in_frames.clone());
        response
    }

    pub(super) fn respond(&self, page: &File, request: &HeaderMap) -> Response {
        self.guard(page.respond(Caching::Seconds, request))
    }
}

pub(super) fn html(layout: impl Template) -> Arc<File> {
    Arc::new(File::new(
        "text/html; charset=utf-8",
        words::fill_in(&layout.to_string(), Language::english()),
    ))
}

/// For a page that changes only with the shop's profile.
pub(super) fn fixed(
    sites: &Arc<Sites>,
    key: PageKey,
    render: fn(&Site) -> Arc<File>,
) -> MethodRouter<Arc<App>> {
    let sites = sites.clone();
    get(async move |request: HeaderMap| {
        let site = sites.current();
        site.respond(&site.fixed_page(key, render), &request)
    })
}
