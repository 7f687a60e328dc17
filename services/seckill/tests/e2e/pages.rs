//! The pages' headers, cookies and pictures, without a browser.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{ADMIN_TOKEN, App, Client, Reply, Setup, until};

in_every_mode!(
    a_cookie_changes_nothing_from_another_site,
    pictures_are_checked_by_content_and_size
);

impl App {
    /// As one of our pages would send it.
    pub async fn with_cookie(
        &self,
        method: Method,
        path: &str,
        cookie: &str,
        body: Value,
    ) -> Reply {
        let request =
            self.gateways.last().unwrap().request(method, path).header("x-seckill-page", "1");
        Client::send(request.header("cookie", format!("other=é; {cookie}").as_bytes()).json(&body))
            .await
    }

    pub async fn cookie_from(&self, path: &str, body: Value) -> String {
        let reply = self.with_cookie(Method::POST, path, "", body).await;
        assert_eq!(reply.status, 204, "{}", reply.text);
        reply.header("set-cookie").split(';').next().unwrap().to_owned()
    }
}

#[tokio::test]
async fn a_sale_page_is_small_the_same_for_everybody_and_follows_its_item() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let path = format!("/{}", sale.path);
    let page = app.gateway(0).get(&path).await;
    let cookie =
        app.cookie_from("/page-session/from-shop", json!({ "token": app.buyer(1).token })).await;
    let personal = app
        .gateway(0)
        .request(Method::GET, &path)
        .header("cookie", cookie)
        .header("accept-language", "zh");
    let personal = Client::send(personal).await;
    assert_eq!((&personal.text, personal.header("set-cookie")), (&page.text, ""));
    assert_eq!(
        (page.header("cache-control"), page.header("vary")),
        ("public, max-age=5", "accept-encoding")
    );
    let policy = page.header("content-security-policy");
    assert!(
        policy.starts_with("default-src 'none'; script-src 'self' 'sha256-")
            && !policy.contains("unsafe"),
        "{policy}"
    );

    let mut waiting: Vec<String> =
        page.text.split('"').filter(|text| text.starts_with("/assets/")).map(Into::into).collect();
    let (mut seen, mut bytes) = (std::collections::HashSet::new(), 0);
    // A buyer gets one language's words, and these are the longest.
    waiting.extend(
        page.text.split([' ', '"']).filter_map(|text| Some(text.strip_prefix("ja=")?.to_owned())),
    );
    waiting.push(sale.path.clone());
    while let Some(name) = waiting.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        let request = app
            .gateway(0)
            .request(Method::GET, &format!("/{name}"))
            .header("accept-encoding", "gzip, br");
        let response = request.send().await.unwrap().error_for_status().unwrap();
        assert_eq!(response.headers()["content-encoding"], "gzip");
        assert_eq!(
            response.headers()["cache-control"] == "public, max-age=31536000, immutable",
            name != sale.path
        );
        bytes += response.bytes().await.unwrap().len();
        let text = app.gateway(0).get(&format!("/{name}")).await.text;
        waiting.extend(
            text.split('"')
                .filter_map(|text| Some(format!("/assets/{}", text.strip_prefix("../")?))),
        );
    }
    assert!(seen.iter().any(|name| name.contains("/words/ja.")) && bytes < 50_000, "{bytes}");
    println!("the sale page has {bytes} bytes");
    assert_eq!(
        app.gateway(0).get("//assets/shop/sale.js").await.header("cache-control"),
        "no-store"
    );

    let item = format!("/admin/items/{}", sale.json["item"]["id"].as_str().unwrap());
    app.admin.call(Method::PATCH, &item, Some(&json!({ "name": "Boot" }))).await.expect(200);
    until("the page has the new name", async || {
        app.gateway(0).get(&path).await.text.contains("<h1>Boot</h1>")
    })
    .await;
    app.edit(&sale, json!({ "visibility": "draft" })).await.expect(200);
    assert_eq!(app.gateway(0).get(&path).await.status, 404);
}

async fn a_cookie_changes_nothing_from_another_site(setup: Setup) {
    let app = setup.env("SECKILL_CORS_ORIGINS", "*").start().await;
    let sale = app.sale(json!({})).await;
    let account = json!({ "email": "ann@example.com", "password": "correct horse" });
    app.gateway(0).post("/accounts", &account).await.expect(201);
    for (session, body, change, status, same_site) in [
        ("/page-session", account, format!("{}/passes", sale.path), 201, "Lax"),
        (
            "/operator-session",
            json!({ "token": ADMIN_TOKEN }),
            format!("{}/pause", sale.admin_path),
            200,
            "Strict",
        ),
    ] {
        app.gateway(0).post(session, &body).await.expect_problem(403, "cross_site");
        let sign_in = || {
            app.gateway(0).request(Method::POST, session).header("x-seckill-page", "1").json(&body)
        };
        let attributes = format!("; HttpOnly; SameSite={same_site}");
        assert!(Client::send(sign_in()).await.header("set-cookie").ends_with(&attributes));
        let behind_tls = Client::send(sign_in().header("x-forwarded-proto", "https")).await;
        assert!(behind_tls.header("set-cookie").ends_with(&format!("{attributes}; Secure")));

        let cookie = app.cookie_from(session, body).await;
        let forged = || app.gateway(0).request(Method::POST, &change).header("cookie", &cookie);
        Client::send(forged()).await.expect_problem(403, "cross_site");
        let from_neighbour =
            forged().header("x-seckill-page", "1").header("sec-fetch-site", "same-site");
        Client::send(from_neighbour).await.expect_problem(403, "cross_site");
        let preflight = app
            .gateway(0)
            .request(Method::OPTIONS, &change)
            .header("origin", "https://other.example");
        let preflight =
            Client::send(preflight.header("access-control-request-method", "POST")).await;
        assert!(!preflight.header("access-control-allow-headers").contains("x-seckill"));
        assert_eq!(preflight.header("access-control-allow-credentials"), "");

        app.with_cookie(Method::POST, &change, &cookie, json!({})).await.expect(status);
        app.with_cookie(Method::DELETE, session, &cookie, json!({})).await.expect(204);
        app.with_cookie(Method::POST, &change, &cookie, json!({}))
            .await
            .expect_problem(401, "unauthenticated");
    }
    let forged = json!({ "token": crate::harness::jwt("another shop's long secret", &json!({ "sub": "x", "exp": 9e9 })) });
    app.with_cookie(Method::POST, "/page-session/from-shop", "", forged)
        .await
        .expect_problem(401, "unauthenticated");
}

async fn pictures_are_checked_by_content_and_size(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let upload = async |content: Vec<u8>| {
        Client::send(
            app.admin
                .request(Method::POST, "/admin/pictures")
                .header("content-type", "image/png")
                .body(content),
        )
        .await
    };
    let gif = |side: u16, bytes: usize| {
        let mut content = [&b"GIF89a"[..], &side.to_le_bytes(), &side.to_le_bytes()].concat();
        content.resize(bytes, 7);
        content
    };
    for wrong in [
        b"<svg onload='alert(1)'></svg>".to_vec(),
        Vec::new(),
        b"\x89PNG\r\n\x1a\n\0\0\0\0".to_vec(),
        gif(8_193, 99),
        gif(0, 99),
    ] {
        assert!(
            upload(wrong).await.expect_problem(422, "invalid_request").starts_with("picture: ")
        );
    }
    upload(gif(10, (5 << 20) + 1)).await.expect_problem(413, "too_large");

    let url = upload(gif(8_192, 5 << 20)).await.expect(201)["url"].take();
    assert_eq!(upload(gif(8_192, 5 << 20)).await.expect(201)["url"], url);
    let served = app.gateway(1).get(&format!("/{}", url.as_str().unwrap())).await;
    assert_eq!((served.text.len(), served.header("content-type")), (5 << 20, "image/gif"));
    assert_eq!(served.header("x-content-type-options"), "nosniff");
    assert_eq!(app.gateway(1).get(&format!("//pictures/{}.gif", "0".repeat(32))).await.status, 404);
}
