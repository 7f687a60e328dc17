//! Pages and their assets, while gateways of two releases serve side by side.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Arc, Mutex},
};

use axum::{Router, body::to_bytes, extract::Request, http::header::TRANSFER_ENCODING};
use serde_json::json;

use super::read_fixture;
use crate::harness::{App, Browser, Client, Sale, Setup};

/// The HTML pages that need no key. The console's pages do not look at the ids in their paths.
pub const PAGES: [&str; 26] = [
    "/",
    "/sales/{sale}",
    "/orders",
    "/sign-in",
    "/register",
    "/forgot-password",
    "/verify-email?token=none",
    "/reset-password?token=none",
    "/admin",
    "/admin/sign-in",
    "/admin/sales/new",
    "/admin/sales/{sale}",
    "/admin/sales/{sale}/edit",
    "/admin/sales/{sale}/orders",
    "/admin/sales/{sale}/orders/1",
    "/admin/sales/{sale}/entries",
    "/admin/sales/{sale}/lists",
    "/admin/codes",
    "/admin/items",
    "/admin/items/new",
    "/admin/items/1",
    "/admin/orders",
    "/admin/refunds",
    "/admin/deliveries",
    "/admin/log",
    "/admin/operators",
];

/// By path, every asset that a gateway's pages name or import, as that gateway serves it.
pub async fn of_every_page(app: &App, gateway: &Client) -> BTreeMap<String, String> {
    let (sale, mut assets) = (app.sale(json!({})).await, BTreeMap::new());
    let mut waiting = Vec::from(PAGES.map(|page| page.replace("{sale}", &sale.id)));
    while let Some(path) = waiting.pop() {
        if assets.contains_key(&path) {
            continue;
        }
        let reply = gateway.get(&format!("/{path}")).await;
        assert_eq!(reply.status, 200, "{path}");
        waiting.extend(reply.text.split('"').filter_map(|text| {
            let name = text.strip_prefix("/assets/").or(text.strip_prefix("../"))?;
            Some(format!("/assets/{name}"))
        }));
        if path.starts_with("/assets/") {
            assets.insert(path, reply.text);
        }
    }
    assets
}

/// A load balancer at its worst: the first request for each asset goes to the wrong gateway.
pub struct Balancer {
    pub url: String,
    /// The assets that it has sent there.
    pub misled: Arc<Mutex<HashSet<String>>>,
}

impl Balancer {
    pub async fn start(right: &Client, wrong: &Client) -> Self {
        let misled = Arc::<Mutex<HashSet<String>>>::default();
        let (right, wrong, seen) = (right.clone(), wrong.clone(), misled.clone());
        let forward = async move |request: Request| {
            let (request, body) = request.into_parts();
            let path = request.uri.to_string();
            let is_first =
                path.starts_with("/assets/") && seen.lock().unwrap().insert(path.clone());
            let gateway = if is_first { &wrong } else { &right };
            let sent =
                gateway.request(request.method, &format!("/{path}")).headers(request.headers);
            let answer = sent.body(to_bytes(body, usize::MAX).await.unwrap()).send().await.unwrap();
            let mut headers = answer.headers().clone();
            headers.remove(TRANSFER_ENCODING);
            (answer.status(), headers, answer.bytes().await.unwrap())
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(forward)).into_future());
        Self { url, misled }
    }
}

impl Browser {
    /// In Chinese, whose words the page asks for late. Every style must arrive too.
    pub async fn opens_whole(&self, buyer: &Client, sale: &Sale) {
        self.live_in("zh-CN", "UTC").await;
        self.open(&format!("{}#token={}", sale.path, buyer.token.as_ref().unwrap())).await;
        self.shows("退出").await;
        let has_rules = "({ sheet }) => { try { return sheet.cssRules.length } catch {} }";
        self.until(&format!(
            "[...document.querySelectorAll('[rel=stylesheet]')].every({has_rules})"
        ))
        .await;
    }
}

/// A name holds the hash of its content, so whatever answers to it has the release's bytes.
#[tokio::test]
async fn the_releases_pages_get_all_their_assets_from_todays_gateway() {
    let app = Setup::standalone().start().await;
    let paths = read_fixture("assets.txt");
    assert!(paths.contains("/shop/chinese.") && paths.contains("/console/live."));
    for path in paths.lines() {
        let status = app.gateway(0).get(&format!("/{path}")).await.status;
        assert_eq!(status, 200, "{path} is gone: run scripts/keep-released-assets");
    }
}

#[tokio::test]
async fn a_page_asks_again_for_assets_that_an_older_gateway_lacks() {
    let app = Setup::standalone().start().await;
    let mut older = app.gateway(0).clone();
    older.url += "/nothing-here";
    let balancer = Balancer::start(app.gateway(0), &older).await;
    let browser = Browser::at(&balancer.url).await;
    browser.opens_whole(&app.buyer(0), &app.sale(json!({})).await).await;
    assert!(balancer.misled.lock().unwrap().iter().any(|path| path.contains("/words/zh-Hans.")));

    // It does not go on for ever. Nor does it load a page again that may be a form's answer.
    let timers_after_a_failure = "(() => { let timers = 0; setTimeout = () => timers++;
        document.querySelector('[type=module]').dispatchEvent(new Event('error')); return timers })()";
    for (tries, timers) in [(7, 1), (8, 0)] {
        browser.eval(&format!("history.replaceState({{ tries: {tries} }}, '')")).await;
        assert_eq!(browser.eval(timers_after_a_failure).await, timers);
    }
    browser.open("/verify-email?token=none").await;
    assert_eq!(browser.eval(timers_after_a_failure).await, 0);
}
