use reqwest::Method;
use serde_json::json;

use super::with_tracking;
use crate::harness::{Client, Setup, each};

in_every_mode!(the_packing_list_comes_back_with_tracking_numbers);

async fn the_packing_list_comes_back_with_tracking_numbers(setup: Setup) {
    let app = setup.start().await;
    let variants = json!([{ "name": "42", "sku": "S-42", "price": 1999, "stock": 5 }]);
    let sale = app.sale(json!({ "variants": variants, "checkout": { "address": true } })).await;
    let details = json!({ "address": crate::checkout::details("DE")["address"] });
    let mut orders = Vec::new();
    for buyer in 0..4 {
        let order = app.buyer(buyer).win(&sale).await;
        app.buyer(buyer).give_details(&sale, &order, &details).await.expect(200);
        orders.push(if buyer < 3 { app.pay(&format!("p{buyer}"), &order).await } else { order });
    }
    let nameless = app.buyer(4).win(&sale).await;
    app.pay("p4", &nameless).await;
    let list = async || app.admin.get(&format!("{}/packing.csv", sale.admin_path)).await.text;
    let file = list().await;
    let rows: Vec<_> = file.lines().collect();
    for (name, value) in
        [("name", "'=Änn <b>"), ("postal_code", "01067"), ("sku", "S-42"), ("quantity", "1")]
    {
        assert_eq!(app.column(&sale, "packing.csv", name).await, [value; 3]);
    }

    let upload = async |query: &str, rows: &[String]| {
        let request = app
            .admin
            .request(Method::POST, &format!("{}/shipments?carrier=DHL{query}", sale.admin_path));
        Client::send(request.body(rows.join("\r\n"))).await
    };
    let filled = [
        rows[0].to_owned(),
        with_tracking(rows[1], "00340"),
        with_tracking(rows[2], "00341"),
        rows[3].to_owned(),
    ];
    let with_unpaid =
        [&filled[..], &[format!("{}{}X1", orders[3]["id"].as_str().unwrap(), ",".repeat(16))]]
            .concat();
    let detail = upload("", &with_unpaid).await.expect_problem(422, "invalid_request");
    assert!(detail.contains("row 5: cannot ship: the order is unpaid"), "{detail}");
    for (query, changed) in [("&dry_run=true", 2), ("", 2), ("", 0)] {
        let read = upload(query, &filled).await.expect(200);
        assert_eq!(
            [&read["changed"], &read["unchanged"], &read["skipped"], &read["understood"]["count"]],
            [changed, 2 - changed, 1, 2]
        );
    }
    assert_eq!(
        each(&json!(app.orders(&sale).await), "status"),
        ["fulfilled", "fulfilled", "paid", "unpaid", "paid"]
    );
    assert_eq!(list().await.lines().count(), 2);

    let ship = async |url| {
        app.act(
            &sale,
            &orders[2],
            "fulfil",
            json!({ "carrier": "UPS", "tracking_number": "1Z", "tracking_url": url }),
        )
        .await
    };
    ship("javascript:alert(1)").await.expect_problem(422, "invalid_request");
    ship("https://example.com/1Z").await.expect(200);
    let seen = app.buyer(0).get(&sale.order_path(&orders[0])).await.expect(200);
    assert_eq!(
        seen["shipment"],
        json!({ "carrier": "DHL", "tracking_number": "00340", "tracking_url": null })
    );
    app.all_delivered().await;
    assert_eq!(app.recipients_of("On its way").await, ["buyer-0", "buyer-1", "buyer-2"]);
}
