use serde_json::json;

use crate::harness::Setup;

#[tokio::test]
async fn rules_that_make_no_sense_are_refused_with_their_field() {
    let app = Setup::standalone().start().await;
    for (terms, field) in [
        (json!({ "kind": "auction" }), "kind"),
        (json!({ "kind": "raffle", "waiting_room": {} }), "waiting_room"),
        (
            json!({ "waiting_room": { "passes_per_sec": 0, "turn_secs": 0 } }),
            "waiting_room.passes_per_sec",
        ),
        (json!({ "waiting_room": { "rate": 5 } }), "waiting_room.rate"),
    ] {
        let reply = app.admin.post("/admin/sales", &app.sale_request(terms).await).await;
        let detail = reply.expect_problem(422, "invalid_request");
        assert!(detail.starts_with(&format!("{field}:")), "{detail}");
    }
    let packet = app.sale(json!({ "kind": "red_packet", "packet_total": 10, "price": 0 })).await;
    app.edit(&packet, json!({ "price": 1 })).await.expect_problem(422, "invalid_request");
    app.upload(&packet, "codes", "a").await.expect_problem(422, "invalid_request");
    app.upload(&packet, "friends", "a").await.expect_problem(404, "not_found");
}

#[tokio::test]
async fn rules_are_part_of_a_sales_terms_and_each_is_edited_alone() {
    let app = Setup::standalone().start().await;
    let mut request =
        app.sale_request(json!({ "reference": "r", "waiting_room": {}, "eligibility": {} })).await;
    let sale =
        crate::harness::Sale::from_json(app.admin.post("/admin/sales", &request).await.expect(201));
    assert_eq!(app.admin.post("/admin/sales", &request).await.expect(201)["id"], sale.id);
    request["waiting_list"] = json!(true);
    app.admin.post("/admin/sales", &request).await.expect_problem(409, "reference_taken");

    let edited = app.edit(&sale, json!({ "challenge": {} })).await.expect(200);
    assert_eq!(edited["waiting_room"], json!({ "passes_per_sec": 200, "turn_secs": 30 }));
    let edited = app.edit(&sale, json!({ "waiting_room": null })).await.expect(200);
    assert_eq!(
        json!([edited["waiting_room"], edited["challenge"], edited["eligibility"]]),
        json!([null, { "work": 2000 }, null])
    );
    let log = app.admin.get("/admin/log").await.expect(200);
    assert_eq!(
        log["items"][0]["detail"],
        "rules: [challenge of 2000, waiting room at 200/s and 30 s] to [challenge of 2000]"
    );
}
