//! What the console's pages call.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{ADMIN_TOKEN, Setup, each, eventually, time_in, until};

in_every_mode!(
    operators_have_names_and_support_changes_nothing,
    traffic_is_summed_over_the_gateways
);

async fn operators_have_names_and_support_changes_nothing(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (sale, name) = (app.sale(json!({})).await, "夜班 / Night+shift");
    let token =
        app.cli_json(&["operators", "add", name, "--role", "support"]).await["token"].take();
    let night = app.gateway(1).with_token(token.as_str().unwrap());
    until("the other gateway knows the token", async || {
        night.get(&sale.admin_path).await.status == 200
    })
    .await;
    let cookie = app.cookie_from("/operator-session", json!({ "token": token })).await;

    let document = app.gateway(0).get("//openapi.json").await.expect(200);
    let only_looks = ["/admin/codes/check", "/admin/codes/search", "/admin/codes/scan"];
    let mut refused = 0;
    for (path, operations) in document["paths"].as_object().unwrap() {
        let Some(path) = path
            .strip_prefix("/api/v1")
            .filter(|path| path.starts_with("/admin") && !only_looks.contains(path))
        else {
            continue;
        };
        for method in operations.as_object().unwrap().keys().filter(|method| *method != "get") {
            let (method, path): (Method, _) =
                (method.to_uppercase().parse().unwrap(), path.replace("{sale}", &sale.id));
            night.call(method.clone(), &path, None).await.expect_problem(403, "read_only");
            app.with_cookie(method, &path, &cookie, json!({}))
                .await
                .expect_problem(403, "read_only");
            refused += 1;
        }
    }
    assert!(refused >= 25, "{refused}");

    app.cli_json(&["operators", "role", name, "admin"]).await;
    let pause = format!("{}/pause", sale.admin_path);
    until("it is an admin", async || night.post(&pause, &json!({})).await.status == 200).await;
    let last = app.admin.get("/admin/log?limit=1").await.expect(200)["items"][0].take();
    assert_eq!([&last["operator"], &last["action"]], [name, "sale.pause"]);

    for taken in ["Admin", "system", "夜班 / night+SHIFT"] {
        night
            .post("/admin/operators", &json!({ "name": taken, "role": "admin" }))
            .await
            .expect_problem(409, "name_taken");
    }
    night
        .call(Method::DELETE, "/admin/operators/admin", None)
        .await
        .expect_problem(422, "invalid_request");
    let listed = app.cli_json(&["operators", "list"]).await;
    assert!(each(&listed, "name") == ["admin", name] && !listed.to_string().contains("op_"));

    let renewed = app.cli_json(&["operators", "token", name]).await["token"].take();
    until("the old token is void", async || night.get(&sale.admin_path).await.status == 401).await;
    app.with_cookie(Method::GET, &sale.admin_path, &cookie, json!({})).await.expect(401);
    let night = app.gateway(0).with_token(renewed.as_str().unwrap());
    night.get(&sale.admin_path).await.expect(200);
    app.cli_json(&["operators", "remove", name]).await;
    night.get(&sale.admin_path).await.expect(401);
}

async fn traffic_is_summed_over_the_gateways(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (sale, other) = (
        app.sale(json!({ "stock": 5 })).await,
        app.sale(json!({ "starts_at": time_in(600) })).await,
    );
    assert_eq!(sale.json["sold_out_at"], Value::Null);
    let winner = app.buyer(0).win(&sale).await;
    app.buyer(0).buy(&sale).await.expect(200);
    app.crowd(&sale, 1..30).await;
    app.buyer(1).order(&sale, json!({ "pass": "wrong" })).await.expect(403);
    app.buyer(1).post(&format!("{}/passes", other.path), &json!({})).await.expect(409);

    let sum = |steps: &Value| {
        steps.as_array().unwrap().iter().map(|count| count.as_i64().unwrap()).sum::<i64>()
    };
    for (of, secs, expected) in [
        (&sale, 120, json!([1, 120, 5, 26, { "invalid_pass": 1, "sold_out": 25 }])),
        (&sale, 3600, json!([30, 120, 5, 26, { "invalid_pass": 1, "sold_out": 25 }])),
        (&other, 120, json!([1, 120, 0, 1, { "not_started": 1 }])),
    ] {
        until(&format!("the traffic is {expected}"), async || {
            let seen =
                app.admin.get(&format!("{}/traffic?secs={secs}", of.admin_path)).await.expect(200);
            let steps = seen["accepted"].as_array().unwrap().len();
            json!([
                seen["step_secs"],
                steps,
                sum(&seen["accepted"]),
                sum(&seen["refused"]),
                seen["reasons"]
            ]) == expected
        })
        .await;
    }
    app.admin.get(&format!("{}/traffic?secs=0", sale.admin_path)).await.expect(422);

    let sold_out_at =
        async || app.admin.get(&sale.admin_path).await.expect(200)["sold_out_at"].take();
    let first =
        eventually("it is sold out", async || Some(sold_out_at().await).filter(Value::is_string))
            .await;
    app.buyer(0).cancel(&sale, &winner).await.expect(200);
    app.buyer(0).win(&sale).await;
    assert_eq!(app.set_stock(&sale, 5).await.expect(200)["sold_out_at"], first);
    assert_eq!(app.set_stock(&sale, 6).await.expect(200)["sold_out_at"], Value::Null);
}

#[tokio::test]
async fn the_console_names_each_part_that_is_away_and_stays_signed_in() {
    let mut app = Setup::servers().proxied().start().await;
    let cookie = app.cookie_from("/operator-session", json!({ "token": ADMIN_TOKEN })).await;
    let expect = async |app: &crate::harness::App, states: &str| {
        until(states, async || {
            let health =
                app.with_cookie(Method::GET, "/admin/health", &cookie, json!({})).await.expect(200);
            each(&health["parts"], "state").join(" ")
                + " "
                + health["parts"][0]["detail"].as_str().unwrap()
                == states
        })
        .await
    };
    expect(&app, "up up up up up up up 1 running").await;
    app.servers().proxies().redis.cut();
    app.servers().proxies().rabbitmq.cut();
    app.process("notification").kill();
    expect(&app, "up up up down down down 1 running").await;
    app.servers().proxies().mysql.cut();
    expect(&app, "up up down down down down ").await;
    app.process("order").kill();
    expect(&app, "up down unknown down down down ").await;
}
