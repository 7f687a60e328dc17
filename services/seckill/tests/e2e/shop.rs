//! The shop as a whole: its profile, its figures, its searches and its pictures.

use reqwest::Method;
use seckill_platform::api_client::ApiClient;
use serde_json::{Value, json};

use crate::harness::{ADMIN_TOKEN, App, Client, Reply, Setup, each, time_in, until};

in_every_mode!(
    the_profile_reaches_every_gateway_and_the_mails_and_settings_win,
    the_overview_and_a_sales_report_count_what_is_paid_less_refunds,
    sales_and_orders_are_found_by_parts_of_their_names,
    only_pictures_that_nothing_names_are_deleted,
);

async fn edit(app: &App, change: Value) -> Reply {
    app.admin.call(Method::PATCH, "/admin/shop", Some(&change)).await
}

async fn the_profile_reaches_every_gateway_and_the_mails_and_settings_win(setup: Setup) {
    let mut app = setup.two_of_each().env("SECKILL_SELLER_NAME", "Fixed Ltd").start().await;
    let sale = app.sale(json!({})).await;
    let page = async |app: &App| app.gateway(1).get(&format!("/{}", sale.path)).await.text;
    assert!(page(&app).await.contains("Flash sales"));

    edit(&app, json!({ "name": "A", "seller_name": "Other" }))
        .await
        .expect_problem(409, "set_by_setting");
    edit(&app, json!({ "terms_url": "javascript:x" })).await.expect_problem(422, "invalid_request");
    let change = json!({ "name": " Nord <&> ", "accent_color": "0a7d55", "mail_footer": "Bye", "seller_name": "Fixed Ltd" });
    assert_eq!(edit(&app, change).await.expect(200)["from_settings"], json!(["seller_name"]));
    until("the other gateway has it", async || page(&app).await.contains("Nord &#60;&#38;&#62;"))
        .await;
    let theme =
        page(&app).await.split('"').find(|part| part.contains("/theme-")).unwrap().to_owned();
    assert!(app.admin.get(&format!("/{theme}")).await.text.contains("--accent: #0a7d55"));
    assert_eq!(app.admin.get(&format!("/{}", theme.replace("0a7d55", "0a7d56"))).await.status, 404);

    app.restart_all().await;
    assert!(page(&app).await.contains("Nord &#60;"));
    app.buyer(1).win(&sale).await;
    let mail = app.mailbox.titled("You got it").await;
    assert!(
        mail["Text"].as_str().unwrap().replace('\r', "").contains("Nord <&>\nBye\nFixed Ltd"),
        "{mail}"
    );
    let shop = app.cli_json(&["shop", "set", "name=", "seller-tax-id=DE1"]).await;
    assert_eq!(
        json!([shop["profile"]["name"], shop["profile"]["seller_tax_id"]]),
        json!([null, "DE1"])
    );
}

async fn the_overview_and_a_sales_report_count_what_is_paid_less_refunds(setup: Setup) {
    let app = setup.start().await;
    let sizes = [("S", 1000), ("M", 2000)]
        .map(|(name, price)| json!({ "name": name, "price": price, "stock": 9 }));
    let sale = app.sale(json!({ "variants": sizes, "max_quantity": 3 })).await;
    let mut orders = Vec::new();
    for (number, (variant, quantity)) in [(0, 3), (1, 1), (1, 1), (1, 1)].into_iter().enumerate() {
        let buyer = app.buyer(number);
        let wish = json!({ "pass": buyer.pass(&sale).await, "variant_id": sale.variant(variant), "quantity": quantity });
        orders.push(buyer.settled(&sale, &buyer.order(&sale, wish).await.json).await);
    }
    for (number, order) in orders[..3].iter().enumerate() {
        app.pay(&format!("p{number}"), order).await;
    }
    app.act(&sale, &orders[0], "refund", json!({ "quantity": 1 })).await.expect(200);
    app.act(&sale, &orders[1], "refund", json!({})).await.expect(200);
    let euros = app.sale(json!({ "currency": "EUR", "checkout": { "address": true } })).await;
    let (addressed, other) = (app.buyer(1).win(&euros).await, app.buyer(2).win(&euros).await);
    let address = json!({ "name": "Eva", "line1": "Kai 4", "postal_code": "01067", "city": "Dresden", "country": "DE" });
    app.buyer(1).give_details(&euros, &addressed, &json!({ "address": address })).await.expect(200);
    for order in [addressed, other] {
        app.act(&euros, &order, "mark-paid", json!({})).await.expect(200);
    }

    let tomorrow = time_in(86_400).replace('+', "%2B");
    let overview =
        app.admin.get(&format!("/admin/overview?day_start={tomorrow}")).await.expect(200);
    let figures = |period: &Value| json!([period["orders"], period["units"], period["revenue"]]);
    assert_eq!(figures(&overview["periods"][0]), json!([0, 0, {}]));
    assert_eq!(figures(&overview["periods"][2]), json!([4, 5, { "EUR": 3998, "USD": 4000 }]));
    assert_eq!(
        overview["to_send"],
        json!([{ "sale_id": euros.id, "item": "Sneaker", "orders": 1 }])
    );
    assert_eq!(overview["refunds_due"], 2);

    let report = app.admin.get(&format!("{}/report", sale.admin_path)).await.expect(200);
    assert_eq!(json!([report["queued"], report["bought"], report["paid"]]), json!([null, 4, 3]));
    let variant = |index: usize, units| json!({ "variant_id": sale.variant(index), "units": units, "revenue": 2000 });
    assert_eq!(report["variants"], json!([variant(0, 2), variant(1, 1)]));
    assert_eq!(report["units"].as_array().unwrap().iter().flat_map(Value::as_i64).sum::<i64>(), 3);
}

async fn sales_and_orders_are_found_by_parts_of_their_names(setup: Setup) {
    let app = setup.start().await;
    let (first, second) = (
        app.sale(json!({ "checkout": { "address": true }, "stock": 2000 })).await,
        app.sale(json!({ "sku": "CAP-Ä1" })).await,
    );
    let later = app.sale(json!({ "starts_at": time_in(600) })).await;
    let found =
        async |path: &str, field| each(&app.admin.get(path).await.expect(200)["items"], field);
    assert_eq!(found("/admin/sales?q=sneak+cap-a", "id").await, [&*second.id]);
    assert_eq!(found("/admin/sales?state=upcoming", "id").await, [&*later.id]);
    assert_eq!(found("/admin/sales?state=open&limit=1", "id").await, [&*second.id]);

    app.crowd(&first, 100..1_110).await;
    app.books(&first).await;
    let account = json!({ "email": "j@example.com", "password": "correct horse" });
    let mut named = account.clone();
    named["name"] = json!("Jürgen Müller");
    app.gateway(0).post("/accounts", &named).await.expect(201);
    let session = app.gateway(0).post("/sessions", &account).await.expect(201);
    app.gateway(0).with_token(session["token"].as_str().unwrap()).win(&second).await;
    let address = json!({ "name": "Eva Muller", "line1": "Jürgenweg 1", "postal_code": "01067", "city": "Dresden", "country": "DE" });
    let order = app.buyer(1).win(&first).await;
    app.buyer(1).give_details(&first, &order, &json!({ "address": address })).await.expect(200);

    let names = async |query: &str| {
        found(&format!("/admin/orders?customer={query}"), "customer_name").await
    };
    assert_eq!(names("MÜLL").await, ["Jürgen Müller", "Eva Muller"]);
    assert_eq!(names("jurgen").await, ["Jürgen Müller"]);
    assert_eq!(names("yer-1@ex").await, ["Eva Muller"]);
    assert_eq!(names("mull&status=paid").await, [""; 0]);
    let page = app.admin.get("/admin/orders?customer=mull&limit=1").await.expect(200);
    assert_eq!(
        names(&format!("mull&after={}", page["next"].as_str().unwrap())).await,
        ["Eva Muller"]
    );
    assert_eq!(app.cli_json(&["orders", "list", "--customer", "eva"]).await[0]["id"], order["id"]);
}

async fn only_pictures_that_nothing_names_are_deleted(setup: Setup) {
    let app = setup.start().await;
    let api = ApiClient::new(&app.admin.url, ADMIN_TOKEN).unwrap();
    let mut urls = Vec::new();
    for width in 1..=4 {
        urls.push(
            api.upload_picture([&b"GIF89a"[..], &[width, 0, 1, 0], &[0; 8]].concat())
                .await
                .unwrap(),
        );
    }
    let item = json!({ "name": "Cap", "image_url": urls[0], "photos": [format!("https://shop.example{}", urls[1])] });
    api.post("/admin/items", &item).await.unwrap();
    edit(&app, json!({ "logo_url": urls[2] })).await.expect(200);
    let status = async |url: &String| app.admin.get(&format!("/{url}")).await.status;
    assert_eq!(status(&urls[3]).await, 200);

    assert_eq!(each(&app.cli_json(&["shop", "unused-pictures"]).await["items"], "url"), urls[3..]);
    let names: Vec<_> = urls.iter().map(|url| url.rsplit('/').next()).collect();
    let removed =
        app.admin.post("/admin/pictures/remove", &json!({ "names": names })).await.expect(200);
    assert_eq!(each(&removed["items"], "url"), urls[3..]);
    assert_eq!(futures_util::future::join_all(urls.iter().map(status)).await, [200, 200, 200, 404]);
}

#[tokio::test]
async fn a_file_that_is_sent_to_the_api_is_refused_by_its_cells_and_options() {
    let app = Setup::standalone().start().await;
    let send = async |query: &str, rows: &str| {
        let request = app.admin.request(Method::POST, &format!("/admin/sales/import-file?{query}"));
        Client::send(request.body(format!("ref,name,price,stock,starts,for,note\n{rows}"))).await
    };
    let (row, options) =
        ("a,Cap,5,3,2040-01-01 10:00,1h,x", "currency=EUR&tz=Asia/Tokyo&ignore_column=note");
    let why = send("tz=UTC", row).await.expect_problem(422, "invalid_request");
    assert!(why.contains("add the option currency"), "{why}");
    let why = send("date_order=x", row).await.expect_problem(422, "invalid_request");
    assert!(why.contains("date_order") && why.contains("dmy"), "{why}");

    let sales = send(options, row).await.expect(200)["items"].take();
    assert_eq!(sales[0]["starts_at"], "2040-01-01T01:00:00Z");
    assert_eq!(send(options, row).await.expect(200)["items"][0]["id"], sales[0]["id"]);
    let why = send(options, "b,Hat,5,2000000000,2040-01-01 10:00,1h,x")
        .await
        .expect_problem(422, "invalid_request");
    assert!(why.contains("row 2, column D (stock)"), "{why}");
}
