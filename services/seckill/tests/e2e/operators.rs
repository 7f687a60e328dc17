//! What operators do to sales, orders and buyers.

use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::{
    accounts::register_and_sign_in,
    harness::{App, Setup, each, time_in, until},
};

in_every_mode!(
    an_edit_reaches_every_gateway_and_orders_keep_their_price,
    an_order_keeps_its_history_and_every_action_is_logged,
    all_of_a_sales_orders_change_at_once,
    orders_are_found_by_id_buyer_address_or_payment,
    erasing_a_buyer_leaves_the_books_whole,
    exports_open_unharmed_in_a_spreadsheet,
    a_list_of_sales_is_created_all_or_nothing,
);

async fn an_edit_reaches_every_gateway_and_orders_keep_their_price(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "list_price": 5000, "sku": "OLD" })).await;
    let before = app.buyer(0).win(&sale).await;
    app.cli_json(&[
        "sale",
        "edit",
        &sale.id,
        "--price",
        "5",
        "--name",
        "Boot",
        "--max-quantity",
        "3",
        "--sku",
        "",
    ])
    .await;
    app.edit(&sale, json!({ "list_price": null })).await.expect(200);
    until("the other gateway shows it", async || {
        let shown = app.gateway(1).get(&sale.path).await.json;
        json!([
            shown["item"]["name"],
            shown["price"],
            shown["max_quantity"],
            shown["variants"][0]["list_price"],
            shown["variants"][0]["sku"]
        ]) == json!(["Boot", 500, 3, null, null])
    })
    .await;
    assert_eq!(app.buyer(1).win(&sale).await["amount"], 500);
    assert_eq!(app.pay("pay-1", &before).await["amount"], 1999);

    for wrong in [
        json!({ "price": -1 }),
        json!({ "ends_at": time_in(-3600) }),
        json!({ "currency": "EUR" }),
        json!({ "variants": [{ "id": "5", "price": 1 }] }),
    ] {
        app.edit(&sale, wrong).await.expect_problem(422, "invalid_request");
    }
    let sizes = app.sale(json!({ "variants": [{ "name": "S", "price": 1, "stock": 1 }, { "name": "M", "price": 1, "stock": 1 }] })).await;
    app.set_stock(&sizes, 5).await.expect_problem(422, "invalid_request");
    let restocked = app.cli_json(&["sale", "stock", &sizes.id, "5", "--variant", "M"]).await;
    assert_eq!(
        [&restocked["variants"][0]["remaining"], &restocked["variants"][1]["remaining"]],
        [1, 5]
    );
    for (verb, state) in [("pause", "paused"), ("resume", "open"), ("end", "ended")] {
        assert_eq!(app.cli_json(&["sale", verb, &sizes.id]).await["state"], state);
    }
}

async fn an_order_keeps_its_history_and_every_action_is_logged(setup: Setup) {
    let app = setup.start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let order = buyer.win(&sale).await;
    let id = order["id"].as_str().unwrap();
    let patch = async |who: usize, metadata: Value| {
        app.buyer(who)
            .call(Method::PATCH, &sale.order_path(&order), Some(&json!({ "metadata": metadata })))
            .await
    };
    assert_eq!(
        patch(0, json!({ "name": "张三" })).await.expect(200)["metadata"],
        json!({ "name": "张三" })
    );
    patch(0, json!({ "note": "x".repeat(4_093) })).await.expect_problem(422, "invalid_request");
    patch(0, json!({ "floor": 3 })).await.expect_problem(422, "invalid_request");
    patch(1, json!({})).await.expect_problem(404, "not_found");

    app.act(&sale, &order, "extend", json!({ "pay_by": time_in(5) }))
        .await
        .expect_problem(422, "invalid_request");
    app.cli_json(&["orders", "extend", id, "--until", "in 2h"]).await;
    app.pay("pay-1", &order).await;
    app.cli_json(&["orders", "fulfil", id]).await;
    app.cli_json(&["orders", "refund", id, "--restock", "true"]).await;
    app.set_stock(&sale, 12).await.expect(200);

    let shown = app.cli_json(&["orders", "show", id]).await;
    assert_eq!((&shown["version"], &shown["metadata"]["name"]), (&json!(6), &json!("张三")));
    assert_eq!(
        each(&shown["history"], "action"),
        ["create", "set_metadata", "extend", "payment", "fulfil", "refund"]
    );
    assert_eq!(
        each(&shown["history"], "actor"),
        ["buyer", "buyer", "operator:admin", "checkout", "operator:admin", "operator:admin"]
    );
    assert!(app.cli(&["orders", "show", id]).await.1.contains("pay-1    19.99 USD  refund_due"));

    let log = app.cli_json(&["log"]).await;
    assert_eq!(
        each(&log, "action"),
        [
            "sale.stock",
            "order.refund",
            "order.fulfil",
            "order.extend",
            "sale.create",
            "item.create"
        ]
    );
    assert_eq!(log[0]["detail"], format!("stock of variant {}: 10 to 12", sale.variant(0)));
    assert_eq!([&log[1]["order_id"], &log[1]["operator"]], [id, "admin"]);
}

async fn all_of_a_sales_orders_change_at_once(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 1_100, "send_mail": false })).await;
    let replies = app.crowd(&sale, 0..1_100).await;
    app.pay("pay-1", &replies[0].json).await;
    app.books(&sale).await;
    for (verb, changed, books) in [
        (&["extend", "--until", "in 1h"][..], 1_099, [0, 1_099, 1]),
        (&["fulfil"], 1, [0, 1_099, 1]),
        (&["mark-paid"], 1_099, [0, 0, 1_100]),
        (&["cancel"], 0, [0, 0, 1_100]),
        (&["refund"], 1_100, [1_099, 0, 0]),
        (&["refund"], 0, [1_099, 0, 0]),
    ] {
        let answer = app.cli_json(&[&["orders"], verb, &["--all-in", &sale.id]].concat()).await;
        assert_eq!(
            (&answer["changed"], app.books(&sale).await),
            (&json!(changed), books),
            "{verb:?}"
        );
    }
    for file in ["orders", "payments"] {
        assert_eq!(
            app.admin.get(&format!("{}/{file}.csv", sale.admin_path)).await.text.lines().count(),
            1_101
        );
    }
}

async fn found(app: &App, arguments: &[&str]) -> Vec<String> {
    each(&app.cli_json(&[&["orders", "list"], arguments].concat()).await, "id")
}

async fn orders_are_found_by_id_buyer_address_or_payment(setup: Setup) {
    let app = setup.start().await;
    let (first, second) = (app.sale(json!({})).await, app.sale(json!({})).await);
    let orders = json!([
        app.buyer(0).win(&first).await,
        app.buyer(0).win(&second).await,
        app.buyer(1).win(&first).await
    ]);
    app.pay("pay 1&%", &orders[2]).await;
    app.pay("twice", &orders[2]).await;
    let ids = each(&orders, "id");

    assert_eq!(found(&app, &[&ids[1]]).await, ids[1..2]);
    assert_eq!(found(&app, &["buyer-0"]).await, ids[..2]);
    assert_eq!(found(&app, &["BUYER-0@example.com", "--sale", &second.id]).await, ids[1..2]);
    for arguments in [&["pay 1&%"][..], &["--refund-due"], &["--status", "paid"]] {
        assert_eq!(found(&app, arguments).await, ids[2..]);
    }
    assert!(found(&app, &["buyer-%"]).await.is_empty());
    app.admin.get("/admin/orders?status=lost").await.expect_problem(422, "invalid_request");
}

async fn erasing_a_buyer_leaves_the_books_whole(setup: Setup) {
    let app = setup.start().await;
    let (sale, (_, local)) =
        (app.sale(json!({})).await, register_and_sign_in(&app, "ann@example.com").await);
    let at_the_shop = app.buyer_with(json!({ "sub": "ann", "email": "Ann@example.com" }));
    let namesake = app.buyer_with(json!({ "sub": "other", "email": "änn@example.com" }));
    let orders = [local.win(&sale).await, at_the_shop.win(&sale).await, namesake.win(&sale).await];
    app.pay("pay-1", &orders[0]).await;
    let address = json!({ "metadata": { "street": "1 Main St" } });
    at_the_shop.call(Method::PATCH, &sale.order_path(&orders[1]), Some(&address)).await.expect(200);
    app.books(&sale).await;
    let audit = app.audit(&sale).await;

    let erased = app.cli(&["erase", "--email", "ann@example.com"]).await.1;
    assert_eq!(erased, "Erased the buyer from 2 orders, and deleted 1 accounts.\n");
    let left: Vec<_> = app
        .orders(&sale)
        .await
        .iter()
        .map(|order| json!([order["buyer"], order["email"], order["metadata"]]))
        .collect();
    assert_eq!(
        left,
        [json!([null, null, {}]), json!([null, null, {}]), json!(["other", "änn@example.com", {}])]
    );
    assert_eq!(app.audit(&sale).await, audit);
    assert_eq!(
        app.count(sql(
            "SELECT (SELECT COUNT(*) FROM accounts) + (SELECT COUNT(*) FROM passwords) AS n"
        ))
        .await,
        0
    );
    local.get("/orders").await.expect_problem(401, "unauthenticated");
    assert_eq!(at_the_shop.buy(&sale).await.expect(200)["id"], orders[1]["id"]);
    assert!(!app.cli(&["log"]).await.1.contains("ann"));

    assert!(app.cli(&["erase", "--email", "ÄNN@example.com"]).await.1.contains("from 1 orders"));
    app.buyer(7).win(&sale).await;
    assert!(app.cli(&["erase", "--buyer", "buyer-7"]).await.1.contains("from 1 orders"));
}

#[tokio::test]
async fn an_erased_address_is_in_no_file_of_a_standalone() {
    let app = Setup::standalone().start().await;
    register_and_sign_in(&app, "ann@example.com").await.1.win(&app.sale(json!({})).await).await;
    let is_on_disk = || {
        let mut files = app
            .data_folder()
            .read_dir()
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains("ann@example.com"))
    };
    assert!(is_on_disk());
    assert_eq!(app.cli(&["erase", "--email", "ann@example.com"]).await.0, 0);
    assert!(!is_on_disk());
}

async fn exports_open_unharmed_in_a_spreadsheet(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "item_id": null, "item": { "name": "球鞋, \"限量\"" }, "currency": "KWD", "sku": "007" })).await;
    let order = app
        .buyer_with(json!({ "sub": "=HYPERLINK(1);=2", "email": "+a@example.com" }))
        .win(&sale)
        .await;
    app.pay("@pay", &order).await;

    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("export.csv");
    let export = async |extra: &[&str], columns: &[&str]| {
        let (code, output) = app
            .cli(&[&["sale", "export", &sale.id, "-o", file.to_str().unwrap()], extra].concat())
            .await;
        assert_eq!(code, 0, "{output}");
        assert!(std::fs::read(&file).unwrap().starts_with(b"\xef\xbb\xbf"));
        let mut rows = csv::Reader::from_path(&file)
            .unwrap()
            .into_deserialize::<std::collections::HashMap<String, String>>();
        let row = rows.next().unwrap().unwrap();
        columns.iter().map(|column| row[*column].clone()).collect::<Vec<_>>()
    };
    let id = format!("{}\t", order["id"].as_str().unwrap());
    let cells = export(&[], &["id", "item", "sku", "amount", "buyer", "email", "payments"]).await;
    assert_eq!(
        cells,
        [&*id, "球鞋, \"限量\"", "007\t", "1.999", "'=HYPERLINK(1);=2", "'+a@example.com", "'@pay"]
    );
    let cells = export(&["--payments"], &["payment_id", "order_id", "state", "amount_minor"]).await;
    assert_eq!(cells, ["'@pay", &*id, "applied", "1999"]);
}

async fn a_list_of_sales_is_created_all_or_nothing(setup: Setup) {
    let app = setup.start().await;
    let good = app
        .sale_request(json!({ "item_id": null, "item": { "name": "Mug" }, "reference": "mug" }))
        .await;
    let bad = app.sale_request(json!({ "item_id": null, "item": { "name": "" } })).await;
    let import = async |sales: Value, dry_run: bool| {
        app.admin.post("/admin/sales/import", &json!({ "sales": sales, "dry_run": dry_run })).await
    };
    let rows = async || {
        app.count(sql("SELECT (SELECT COUNT(*) FROM sales) + (SELECT COUNT(*) FROM items) AS n"))
            .await
    };

    assert_eq!(
        import(json!([good, bad]), false).await.expect_problem(422, "invalid_request"),
        "sales[1].item.name: must not be empty"
    );
    assert_eq!(import(json!([good]), true).await.expect(200)["items"][0]["remaining"], 10);
    assert_eq!(rows().await, 0);
    for _ in 0..2 {
        import(json!([good]), false).await.expect(200);
        assert_eq!(rows().await, 2);
    }
}
