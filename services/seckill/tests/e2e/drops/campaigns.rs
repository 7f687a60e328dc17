use chrono::DateTime;
use reqwest::Method;
use serde_json::{Value, json};

use super::sizes;
use crate::harness::{Client, Sale, Setup, each, time_in, until};

in_every_mode!(
    a_campaign_shows_its_rounds_and_changes_its_sales_together,
    a_sale_is_duplicated_previewed_and_deleted
);

fn secs(time: &Value) -> i64 {
    DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp()
}

async fn a_campaign_shows_its_rounds_and_changes_its_sales_together(setup: Setup) {
    let app = setup.start().await;
    let id =
        app.admin.post("/admin/campaigns", &json!({ "name": "11.11" })).await.expect(201)["id"]
            .take();
    let public = format!("/campaigns/{}", id.as_str().unwrap());
    let path = format!("/admin{public}");
    let mut sales = Vec::new();
    let starts = [-60, 3600, 7200].map(time_in);
    for (round, visibility) in [(0, "public"), (0, "public"), (1, "public"), (2, "draft")] {
        let terms = json!({ "campaign_id": id, "starts_at": starts[round], "ends_at": time_in(9000), "visibility": visibility });
        sales.push(app.sale(terms).await);
    }
    let outsider = app.sale(json!({})).await;
    for (buyer, sale) in [&sales[0], &sales[1], &outsider].into_iter().enumerate() {
        app.pay(&format!("p{buyer}"), &app.buyer(buyer).win(sale).await).await;
    }

    let sizes_of = |campaign: &Value| {
        campaign["rounds"]
            .as_array()
            .unwrap()
            .iter()
            .map(|round| round["sales"].as_array().unwrap().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(sizes_of(&app.gateway(0).get(&public).await.expect(200)), [2, 1]);
    let whole = app.admin.get(&path).await.expect(200);
    assert_eq!(sizes_of(&whole), [2, 1, 1]);
    assert_eq!(
        whole["figures"],
        json!({ "sales": 4, "stock": 40, "remaining": 38, "held": 0, "sold": 2 })
    );
    assert_eq!(app.admin.get(&format!("{path}/orders.csv")).await.text.lines().count(), 3);
    let report = app
        .admin
        .get(&format!("/admin/report?campaign_id={}", id.as_str().unwrap()))
        .await
        .expect(200);
    assert_eq!(report["items"].as_array().unwrap().len(), 2);

    let change = async |action: &str, body| {
        app.admin.post(&format!("{path}/{action}"), &body).await.expect(200)
    };
    app.admin
        .post(&format!("{path}/move"), &json!({ "starts_at": time_in(-60) }))
        .await
        .expect_problem(422, "invalid_request");
    let moved = change("move", json!({ "starts_at": time_in(5400) })).await;
    let shift = |round: usize| {
        secs(&moved["rounds"][round]["starts_at"]) - secs(&whole["rounds"][round]["starts_at"])
    };
    assert!(shift(0) == 0 && shift(1) >= 1800 && (shift(1) - shift(2)).abs() <= 1);
    for (action, state) in [("pause", "paused"), ("resume", "open"), ("end", "ended")] {
        let changed = change(action, json!({})).await;
        let round = changed["rounds"]
            .as_array()
            .unwrap()
            .iter()
            .find(|round| round["starts_at"] == whole["rounds"][0]["starts_at"]);
        assert_eq!(each(&round.unwrap()["sales"], "state"), [state; 2]);
        assert_eq!(app.gateway(0).get(&outsider.path).await.json["state"], "open");
    }
    assert_eq!(app.admin.get(&sales[3].admin_path).await.json["state"], "ended");
    app.edit(&outsider, json!({ "campaign_id": "7" })).await.expect_problem(422, "invalid_request");
    app.gateway(0).get("/campaigns/7").await.expect_problem(404, "not_found");
}

async fn a_sale_is_duplicated_previewed_and_deleted(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "variants": sizes([2, 3]), "reference": "first" })).await;
    app.buyer(1).win_size(&sale, 0).await;
    let copy = Sale::from_json(app.manage(&sale, "duplicate", json!({})).await.expect(201));
    let facts = ["visibility", "remaining", "state"].map(|name| &copy.json[name]);
    assert_eq!(json!(facts), json!(["draft", 5, "upcoming"]));

    assert_eq!(app.gateway(0).get(&copy.path).await.status, 404);
    let followed = app
        .admin
        .request(Method::GET, &format!("{}/preview", copy.admin_path))
        .send()
        .await
        .unwrap();
    let key = followed.url().query().unwrap().to_owned();
    assert!(followed.text().await.unwrap().contains("<h1>Sneaker</h1>"));
    assert_eq!(
        app.gateway(0).get(&format!("{}/preview?{key}", copy.path)).await.expect(200)["id"],
        copy.json["id"]
    );
    assert_eq!(app.gateway(0).get(&format!("{}/preview?{key}", sale.path)).await.status, 404);

    let delete =
        async |sale: &Sale| Client::send(app.admin.request(Method::DELETE, &sale.admin_path)).await;
    delete(&sale).await.expect_problem(409, "not_a_rehearsal");
    delete(&copy).await.expect(202);
    until("the copy is gone", async || app.admin.get(&copy.admin_path).await.status == 404).await;
    assert_eq!(app.gateway(0).get(&sale.path).await.expect(200)["item"]["name"], "Sneaker");
}

#[tokio::test]
async fn a_sale_whose_first_purchase_is_still_queued_is_not_deleted() {
    let app = Setup::servers().proxied().start().await;
    let sale = app.sale(json!({})).await;
    app.servers().proxies().rabbitmq.cut();
    app.buyer(1).buy(&sale).await.expect(202);
    app.admin
        .call(Method::DELETE, &sale.admin_path, None)
        .await
        .expect_problem(409, "not_a_rehearsal");
}
