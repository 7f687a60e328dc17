use altcha::{Challenge, SolveChallengeOptions, solve_challenge};
use base64::{Engine, engine::general_purpose::STANDARD};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Client, Sale, Setup, count_outcomes, time_in};

in_every_mode!(a_solved_challenge_is_good_once_for_its_buyer_and_its_sale);

async fn solve(buyer: &Client, sale: &Sale) -> Value {
    let challenge = buyer.get(&format!("{}/challenge", sale.path)).await.expect(200);
    let parsed: Challenge = serde_json::from_value(challenge.clone()).unwrap();
    json!({ "challenge": challenge, "solution": solve_challenge(SolveChallengeOptions::new(&parsed)).unwrap() })
}

fn proof(payload: &Value) -> Value {
    json!({ "proof": STANDARD.encode(payload.to_string()) })
}

async fn a_solved_challenge_is_good_once_for_its_buyer_and_its_sale(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let terms = json!({ "challenge": { "work": 8 } });
    let (sale, other_sale, buyer) =
        (app.sale(terms.clone()).await, app.sale(terms).await, app.buyer(0));
    buyer.ask_for_pass(&sale, json!({})).await.expect_problem(403, "challenge_required");

    let solved = solve(&buyer, &sale).await;
    let altered = |pointer: &str, value: Value| {
        let mut payload = solved.clone();
        *payload.pointer_mut(pointer).unwrap() = value;
        proof(&payload)
    };
    let unsolved =
        format!("{:0<64}", solved["challenge"]["parameters"]["keyPrefix"].as_str().unwrap());
    for wrong in [
        json!({ "proof": "?" }),
        altered("/solution/derivedKey", json!(unsolved)),
        altered("/solution/derivedKey", json!("é")),
        altered("/challenge/parameters/cost", json!(u32::MAX)),
        altered("/challenge/parameters/nonce", json!("00")),
        altered("/challenge/signature", Value::Null),
    ] {
        buyer.ask_for_pass(&sale, wrong).await.expect_problem(403, "invalid_proof");
    }
    app.buyer(1).ask_for_pass(&sale, proof(&solved)).await.expect_problem(403, "invalid_proof");
    buyer.ask_for_pass(&other_sale, proof(&solved)).await.expect_problem(403, "invalid_proof");

    let at = async |n| buyer.at(app.gateway(n)).ask_for_pass(&sale, proof(&solved)).await;
    let replies = join_all((0..10).map(at)).await;
    assert_eq!(count_outcomes(&replies), [("201".into(), 1), ("invalid_proof".into(), 9)].into());
    let respelt = buyer.ask_for_pass(&sale, altered("/solution/time", json!(1))).await;
    assert!(respelt.expect_problem(403, "invalid_proof").contains("has been used"));
    let pass = replies.into_iter().find(|reply| reply.status == 201).unwrap().json;
    buyer.order(&sale, pass).await.expect(202);

    // A waiting room asks for one on arrival, and not at every look.
    let terms =
        json!({ "challenge": { "work": 8 }, "waiting_room": {}, "starts_at": time_in(900) });
    let sale = app.sale(terms).await;
    buyer.ask_for_pass(&sale, json!({})).await.expect_problem(403, "challenge_required");
    let solved = proof(&solve(&buyer, &sale).await);
    buyer.ask_for_pass(&sale, solved.clone()).await.expect(202);
    buyer.at(app.gateway(1)).ask_for_pass(&sale, json!({})).await.expect(202);
    buyer.ask_for_pass(&sale, solved).await.expect_problem(403, "invalid_proof");
}
