use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{App, Process, Setup, each, seckill, time_in, until};

in_every_mode!(
    a_raffle_is_drawn_once_and_anybody_can_check_it,
    a_raffle_killed_in_mid_draw_has_the_same_winners,
);

/// As somebody who has no token.
async fn raffle_command(app: &App, arguments: &[&str]) -> (i32, String) {
    let mut command = seckill(&[&["raffle"], arguments].concat());
    command.env("SECKILL_URL", &app.admin.url);
    Process::run(command).await
}

async fn verify_changed(
    app: &App,
    record: &Value,
    change: impl FnOnce(&mut Value),
) -> (i32, String) {
    let (file, mut record) = (tempfile::NamedTempFile::new().unwrap(), record.clone());
    change(&mut record);
    std::fs::write(&file, format!("\u{feff}{record}")).unwrap();
    raffle_command(app, &["verify", "--file", file.path().to_str().unwrap()]).await
}

async fn a_raffle_is_drawn_once_and_anybody_can_check_it(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "kind": "raffle", "stock": 3, "starts_at": time_in(900) })).await;
    let before = app.gateway(1).get(&sale.path).await.expect(200)["raffle"].take();
    let seed_hash = before["seed_hash"].as_str().unwrap();
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    app.spread(&sale).await;

    app.buyer(0).buy(&sale).await.expect_problem(409, "raffle");
    let mut tickets = Vec::new();
    for buyer in 0..13 {
        let entry = app.buyer(buyer).enter(&sale).await.expect(201);
        assert_eq!(
            app.buyer(buyer).at(app.gateway(buyer + 1)).enter(&sale).await.expect(200),
            entry
        );
        tickets.push(entry["ticket"].as_str().unwrap().to_owned());
    }
    app.buyer(12).withdraw(&sale).await.expect(200);
    let (withdrawn, late_pass) = (tickets.pop().unwrap(), app.buyer(20).pass(&sale).await);
    let list = format!("{}/raffle/tickets", sale.path);
    app.gateway(0).get(&list).await.expect_problem(409, "not_drawn");
    assert_eq!(app.admin.get(&sale.admin_path).await.json["raffle"]["seed"], Value::Null);

    assert_eq!(app.draw(&sale).await["raffle"]["tickets"], 12);
    let late =
        app.buyer(20).post(&format!("{}/entries", sale.path), &json!({ "pass": late_pass })).await;
    late.expect_problem(409, "ended");
    app.edit(&sale, json!({ "ends_at": time_in(900) })).await.expect_problem(409, "drawn");
    let published = app.gateway(0).get(&list).await;
    assert!(!published.text.contains("buyer"));
    assert_eq!(
        BTreeSet::from_iter(each(&published.json["items"], "ticket")),
        tickets.iter().cloned().collect()
    );

    // The winners have orders, and the others wait in the order that anybody can work out.
    let mut by_place = [0; 12];
    for (buyer, ticket) in tickets.iter().enumerate() {
        let (code, output) = raffle_command(
            &app,
            &["verify", &sale.id, "--ticket", ticket, "--seed-hash", seed_hash],
        )
        .await;
        assert_eq!(code, 0, "{output}");
        let place: usize =
            output.split("in place ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
        let entry = app.buyer(buyer).entry(&sale).await;
        let expected =
            if place <= 3 { json!(["ordered", null]) } else { json!(["waiting", place - 3]) };
        assert_eq!(json!([entry["status"], entry["position"]]), expected);
        by_place[place - 1] = buyer;
    }
    let winner = app.buyer(by_place[0]);
    assert_eq!(
        winner.cancel(&sale, &winner.entry(&sale).await).await.expect(200)["source"],
        "raffle"
    );
    assert_eq!(app.buyer(by_place[3]).entry(&sale).await["status"], "ordered");
    assert_eq!(app.books(&sale).await, [0, 3, 0]);
    app.mailbox.titled("You won the raffle: Sneaker").await;

    for flag in [["--ticket", &withdrawn], ["--seed-hash", "abc"]] {
        assert_eq!(raffle_command(&app, &[&["verify", &sale.id], &flag[..]].concat()).await.0, 1);
    }
    let record: Value =
        serde_json::from_str(&raffle_command(&app, &["download", &sale.id]).await.1).unwrap();
    assert_eq!(verify_changed(&app, &record, |_| {}).await.0, 0);
    let loser =
        record["tickets"].as_array().unwrap().iter().position(|ticket| ticket["won"] == 0).unwrap();
    type Change = fn(&mut Value, usize);
    let changes: [(Change, &str); 6] = [
        (
            |record, at| _ = record["tickets"].as_array_mut().unwrap().remove(at),
            "the list of tickets",
        ),
        (|record, at| record["tickets"][at]["ticket"] = json!("7"), "the list of tickets"),
        (|record, at| record["tickets"][at]["won"] = json!(1), "is published as winning 1"),
        (|record, _| record["tickets"][0] = record["tickets"][1].clone(), "twice"),
        (|record, _| record["prizes"][0]["units"] = json!(4), "is published as winning 0"),
        (|record, _| record["seed"] = json!("00"), "the seed does not"),
    ];
    for (change, cause) in changes {
        let (code, output) = verify_changed(&app, &record, |record| change(record, loser)).await;
        assert!(code == 1 && output.contains("NOT VERIFIED") && output.contains(cause), "{output}");
    }
    app.execute(sql("DELETE FROM entries WHERE place = 12")).await;
    assert_eq!(raffle_command(&app, &["verify", &sale.id]).await.0, 1);
}

async fn order_ids(app: &App) -> BTreeSet<i64> {
    let mut connection = app.database().await.read().await.unwrap();
    connection
        .fetch_as(sql("SELECT id FROM orders"), |row| row.get("id"))
        .await
        .unwrap()
        .into_iter()
        .collect()
}

async fn a_raffle_killed_in_mid_draw_has_the_same_winners(setup: Setup) {
    let mut app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "kind": "raffle", "stock": 1_100, "send_mail": false })).await;
    let enter = async |buyer| app.buyer(buyer).enter(&sale).await.expect(201);
    assert_eq!(stream::iter(0..1_300).map(enter).buffer_unordered(200).count().await, 1_300);

    // The draw's last transaction fails until this is taken away again.
    let is_sqlite = app.database().await.is_sqlite();
    let stall = if is_sqlite {
        "CREATE TRIGGER stall BEFORE INSERT ON raffles WHEN NEW.drawn BEGIN SELECT RAISE(ABORT, 'stalled'); END"
    } else {
        "ALTER TABLE raffles ADD CONSTRAINT stall CHECK (drawn = 0)"
    };
    app.execute(sql(stall)).await;
    app.admin.post(&format!("{}/end", sale.admin_path), &json!({})).await.expect(200);
    until("the draw is half done", async || order_ids(&app).await.len() == 1_000).await;
    let first_winners = order_ids(&app).await;
    app.set_stock(&sale, 1_200).await.expect_problem(409, "drawing");
    assert_eq!(app.gateway(0).get(&sale.path).await.json["raffle"]["seed"], Value::Null);
    // A unit that a winner gives up meanwhile goes to the list, and makes nobody else a winner.
    let quitter = json!({ "id": first_winners.first().unwrap().to_string() });
    app.act(&sale, &quitter, "cancel", json!({})).await.expect(200);

    app.processes("order").for_each(Process::kill);
    let mend =
        if is_sqlite { "DROP TRIGGER stall" } else { "ALTER TABLE raffles DROP CONSTRAINT stall" };
    app.execute(sql(mend)).await;
    app.processes("order").for_each(Process::start_again);
    app.ready().await;
    assert_eq!(app.drawn(&sale).await["raffle"]["seed_hash"], sale.json["raffle"]["seed_hash"]);

    let (code, output) = raffle_command(&app, &["verify", &sale.id]).await;
    assert!(
        code == 0 && output.contains("the 1300 tickets give the 1100 published winners"),
        "{output}"
    );
    assert!(order_ids(&app).await.is_superset(&first_winners));
    let won = "SELECT COUNT(*) AS n FROM orders o JOIN entries e ON e.holder = o.holder AND e.id = o.id
        WHERE (o.source = 'raffle' AND e.won = 1) OR (o.source = 'waiting_list' AND e.place = 1101)";
    assert_eq!((app.count(sql(won)).await, order_ids(&app).await.len()), (1_101, 1_101));
    assert_eq!(app.books(&sale).await, [0, 1_100, 0]);
}

#[tokio::test]
async fn each_size_is_drawn_apart_and_a_blocked_winners_unit_goes_to_the_list() {
    let app = Setup::standalone().start().await;
    let sizes = [("S", 3), ("M", 5)]
        .map(|(name, stock)| json!({ "name": name, "price": 100, "stock": stock }));
    let sale = app.sale(json!({ "kind": "raffle", "variants": sizes, "max_quantity": 2 })).await;
    for (buyer, variant) in [0, 0, 0, 1, 1].into_iter().enumerate() {
        let request = json!({ "variant_id": sale.variant(variant), "quantity": 2 });
        app.buyer(buyer).enter_with(&sale, request).await.expect(201);
    }
    app.upload(&sale, "blocked", "buyer-0\nbuyer-1\nbuyer-4").await.expect(200);
    app.draw(&sale).await;
    let buyers = BTreeSet::from_iter(each(&app.orders(&sale).await.into(), "buyer"));
    assert_eq!(Vec::from_iter(buyers), ["buyer-2", "buyer-3"]);
    assert_eq!(raffle_command(&app, &["verify", &sale.id]).await.0, 0);
    app.books(&sale).await;

    let empty = app.sale(json!({ "kind": "raffle" })).await;
    assert_eq!(app.draw(&empty).await["raffle"]["tickets"], 0);
    assert_eq!(raffle_command(&app, &["verify", &empty.id]).await.0, 0);
}
