use chrono::Utc;
use serde_json::{Value, json};

use crate::{
    accounts::register_and_sign_in,
    harness::{Client, Sale, Setup, time_in},
};

in_every_mode!(
    only_eligible_buyers_get_a_pass,
    a_block_and_a_lapse_count_also_against_a_pass_in_hand,
);

async fn verdict(buyer: &Client, sale: &Sale) -> String {
    let reply = buyer.ask_for_pass(sale, json!({})).await;
    assert!(matches!(reply.status, 201 | 403), "{}", reply.text);
    reply.json["code"].as_str().unwrap_or("pass").into()
}

async fn only_eligible_buyers_get_a_pass(setup: Setup) {
    let app = setup.start().await;
    let only = async |rules: Value| app.sale(json!({ "eligibility": rules })).await;
    let verified = only(json!({ "verified_email": true })).await;
    let old = only(json!({ "account_before": time_in(-3600) })).await;
    let not_new = only(json!({ "account_before": time_in(3600) })).await;
    let gold = only(json!({ "claim": { "name": "tier", "value": "gold" } })).await;
    let invited = only(json!({ "invited": true })).await;
    let added = app
        .upload(
            &invited,
            "invited",
            "name;E-Mail\r\nAnn;Ann@Example.com\r\nVip;vip-7\r\nAnn;ann@example.com",
        )
        .await;
    let added = added.expect(200);
    assert_eq!([&added["read"], &added["changed"], &added["size"]], [3, 2, 2]);

    // The domain has the rules' tables. These show that claims and lists reach them.
    let now = Utc::now().timestamp();
    for (sale, mut claims, expected) in [
        (&verified, json!({ "email": "a@example.com", "email_verified": true }), "pass"),
        (&old, json!({ "account_created_at": now - 7200 }), "pass"),
        (&gold, json!({ "tier": "gold" }), "pass"),
        (&invited, json!({ "sub": "vip-7" }), "pass"),
        (&invited, json!({ "sub": "VIP-7" }), "not_invited"),
        (&invited, json!({ "email": "ANN@example.com" }), "pass"),
    ] {
        claims["sub"] = claims.get("sub").cloned().unwrap_or(json!("somebody"));
        assert_eq!(verdict(&app.buyer_with(claims.clone()), sale).await, expected, "{claims}");
    }

    let (_, ann) = register_and_sign_in(&app, "ann@example.com").await;
    for (sale, expected) in [
        (&verified, "unverified_email"),
        (&invited, "unverified_email"),
        (&old, "account_too_new"),
        (&not_new, "pass"),
        (&gold, "missing_claim"),
    ] {
        assert_eq!(verdict(&ann, sale).await, expected);
    }
    let mail = app.mailbox.titled("Confirm").await;
    let token = mail["Text"].as_str().unwrap().split_whitespace().last().unwrap();
    ann.post("/email-verifications/confirm", &json!({ "token": token })).await.expect(200);
    // In the first, the shop's Ann has used the invitation.
    let second = only(json!({ "invited": true })).await;
    app.upload(&second, "invited", "ann@example.com").await.expect(200);
    assert_eq!([verdict(&ann, &verified).await, verdict(&ann, &second).await], ["pass"; 2]);

    app.admin.post("/admin/buyers/erase", &json!({ "email": "ann@example.com" })).await.expect(200);
    let left = app.admin.get(&format!("{}/lists/invited", invited.admin_path)).await.expect(200);
    assert_eq!(left, json!({ "items": ["vip-7"], "next": null, "size": 1 }));
    app.edit(&gold, json!({ "eligibility": null })).await.expect(200);
    assert_eq!(verdict(&app.buyer(1), &gold).await, "pass");
}

async fn a_block_and_a_lapse_count_also_against_a_pass_in_hand(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({})).await;
    let (late, early) = (app.buyer(1), app.buyer(3));
    let (pass, order) = (json!({ "pass": late.pass(&sale).await }), early.win(&sale).await);
    app.upload(&sale, "blocked", "BUYER-1@example.com\nbuyer-3").await.expect(200);
    app.spread(&sale).await;
    assert_eq!(verdict(&late, &sale).await, "blocked");
    late.order(&sale, pass.clone()).await.expect_problem(403, "blocked");
    assert_eq!(early.buy(&sale).await.expect(200)["id"], order["id"]);
    app.upload(&sale, "blocked/remove", "buyer-1@example.com").await.expect(200);
    late.order(&sale, pass).await.expect(202);

    let sale = app.sale(json!({ "eligibility": { "max_lapses": 2 } })).await;
    let pass = json!({ "pass": late.pass(&sale).await });
    late.cancel(&sale, &late.win(&sale).await).await.expect(200);
    for _ in 0..2 {
        let order = late.win(&sale).await;
        app.make_overdue(&sale).await;
        late.reaches(&sale, &order, "expired").await;
    }
    late.order(&sale, pass).await.expect_problem(403, "too_many_lapses");
    assert_eq!(
        [verdict(&late, &sale).await, verdict(&early, &sale).await],
        ["too_many_lapses", "pass"]
    );
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
}
