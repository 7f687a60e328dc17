//! With many open sales, each is looked at less often, and nothing may be lost by that.

use reqwest::Method;
use seckill_platform::{clock::now_ms, database::sql};
use seckill_proto::{ListCurrentSalesRequest, catalog_client::CatalogClient};
use serde_json::{Value, json};

use crate::harness::{App, Client, SECRET, Sale, Setup, each, time_in, until};

async fn open_many(app: &App, count: usize) -> Vec<Sale> {
    let sale = app.sale_request(json!({ "stock": 1 })).await;
    let created = app
        .admin
        .post("/admin/sales/import", &json!({ "sales": vec![sale; count] }))
        .await
        .expect(200);
    created["items"].as_array().unwrap().iter().cloned().map(Sale::from_json).collect()
}

#[tokio::test]
async fn an_idle_sale_sells_a_freed_unit_and_commits_what_a_dead_gateway_took() {
    let mut app = Setup::servers().two_of_each().proxied().start().await;
    let sales = open_many(&app, 400).await;
    app.execute(sql("UPDATE sales SET changed_at_ms = 0")).await;
    let (started_ms, order) = (now_ms(), app.buyer(0).win(&sales[0]).await);
    let remaining =
        async |app: &App| app.gateway(1).get(&sales[0].path).await.json["remaining"].clone();
    until("the other gateway shows it sold", async || remaining(&app).await == 0).await;
    app.make_overdue(&sales[0]).await;
    app.buyer(0).reaches(&sales[0], &order, "expired").await;
    until("the other gateway shows it free", async || remaining(&app).await == 1).await;
    app.buyer(1).win(&sales[0]).await;

    // Between two whole lists, gateways hear only of these.
    let mut catalog = CatalogClient::new(app.order_link(SECRET));
    let changed_at = "SELECT changed_at_ms AS n FROM sales ORDER BY changed_at_ms DESC LIMIT 1";
    assert!(app.count(sql(changed_at)).await >= started_ms);
    app.execute(sql("UPDATE sales SET changed_at_ms = 2 * changed_at_ms")).await;
    let recent = catalog.list_current_sales(ListCurrentSalesRequest { only_recent: true }).await;
    let recent: Vec<_> =
        recent.unwrap().get_ref().sales.iter().map(|sale| sale.id.to_string()).collect();
    assert_eq!(recent, [&*sales[0].id]);

    app.servers().proxies().rabbitmq.cut();
    let queued = app.buyer(2).buy(&sales[1]).await.expect(202);
    assert_eq!(app.buyer(2).get("/orders").await.expect(200)["items"][0]["id"], queued["id"]);
    app.process("gateway").kill();
    assert_eq!(
        app.buyer(2).at(app.gateway(1)).settled(&sales[1], &queued).await["status"],
        "unpaid"
    );
}

#[tokio::test]
async fn the_list_is_filtered_by_time_and_compressed() {
    let app = Setup::standalone().start().await;
    let list = async |query: &str| {
        each(&app.gateway(0).get(&format!("/sales{query}")).await.expect(200)["items"], "id")
    };
    assert_eq!(list("").await.len(), 0);
    let sold_out = app.sale(json!({ "stock": 0 })).await.id;
    let upcoming = app.sale(json!({ "starts_at": time_in(600) })).await.id;
    let ended = app.sale(json!({ "starts_at": time_in(-90), "ends_at": time_in(-80) })).await.id;
    assert_eq!(list("").await, [&*upcoming, &sold_out, &ended]);
    for (state, id) in [("upcoming", upcoming), ("open", sold_out), ("ended", ended)] {
        assert_eq!(list(&format!("?state={state}")).await, [id]);
    }
    assert!(
        app.gateway(0)
            .get("/sales?state=soon")
            .await
            .expect_problem(400, "invalid_request")
            .contains("upcoming")
    );

    let request = app.gateway(0).request(Method::GET, "/sales").header("accept-encoding", "gzip");
    let (gzipped, plain) = (Client::send(request).await, app.gateway(0).get("/sales").await);
    assert_eq!((gzipped.header("content-encoding"), gzipped.json == Value::Null), ("gzip", true));
    assert_ne!(gzipped.header("etag"), plain.header("etag"));
    assert_eq!(plain.header("vary"), "accept-encoding");
}
