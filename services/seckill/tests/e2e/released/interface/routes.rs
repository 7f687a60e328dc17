//! The routes and error codes that the OpenAPI document leaves out, found by asking for them.

use reqwest::Method;
use serde_json::json;

use super::Facts;
use crate::{
    harness::{App, Client, time_in},
    released::assets::PAGES,
};

const OTHER_ROUTES: [&str; 5] = ["/admin/", "/docs/", "/openapi.json", "/healthz", "/readyz"];

pub async fn facts(app: &App) -> Facts {
    let (sale, mut facts) = (app.sale(json!({ "kind": "raffle" })).await, Facts::new());
    let mut ask = async |client: &Client, method: Method, route: &str, body| {
        let path = format!("/{}", route.replace("{sale}", &sale.id));
        let reply = client.call(method.clone(), &path, Option::as_ref(&body)).await;
        let kind = reply.header("content-type").split(';').next().unwrap();
        let answer = reply.json["code"].as_str().map_or(kind.into(), |code| format!("`{code}`"));
        facts.insert(format!("route {method} {route}: answers {} with {answer}", reply.status));
        let allowed = reply.header("allow").split_terminator(',');
        facts.extend(allowed.map(|method| format!("route {} {route}: exists", method.trim())));
    };
    let (anybody, admin_path) = (app.gateway(0), "/api/v1/admin/sales/{sale}");
    for route in PAGES.into_iter().chain(OTHER_ROUTES) {
        ask(anybody, Method::GET, route, None).await;
    }
    // A wrong key gets a page, where a route that is gone would get a problem.
    ask(anybody, Method::GET, "/sales/{sale}/orders/1?key=none", None).await;
    for route in
        ["/verify-email", "/reset-password", "/pictures/none", "/sandbox/sales/{sale}/orders/1"]
    {
        ask(anybody, Method::PUT, route, None).await;
    }
    for route in ["/healthz", "/readyz", "/metrics"] {
        ask(&app.service("order").ops, Method::GET, route, None).await;
    }

    let support = json!({ "name": "Support", "role": "support" });
    let support = app.admin.post("/admin/operators", &support).await.expect(201);
    let support = anybody.with_token(support["token"].as_str().unwrap());
    ask(&support, Method::PATCH, admin_path, Some(json!({}))).await;
    app.draw(&sale).await;
    let later = json!({ "ends_at": time_in(900) });
    ask(&app.admin, Method::PATCH, admin_path, Some(later)).await;
    facts
}
