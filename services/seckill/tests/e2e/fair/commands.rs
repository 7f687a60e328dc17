use serde_json::{Value, json};

use crate::harness::{App, Sale, Setup};

async fn run(app: &App, line: &str) -> String {
    let (code, output) = app.cli(&line.split(' ').collect::<Vec<_>>()).await;
    assert_eq!(code, 0, "{line}: {output}");
    output
}

async fn json_of(app: &App, line: &str) -> Value {
    serde_json::from_str(&run(app, &format!("{line} --json")).await).unwrap()
}

#[tokio::test]
async fn the_commands_set_rules_fill_lists_and_redeem_codes() {
    let app = Setup::standalone().start().await;
    let flags = "--waiting-room --turn 1m --challenge 50 --waiting-list --verified-only --require-claim tier=a=b";
    let sale = json_of(&app, &format!("sale create --name A --price 1 --stock 5 {flags}")).await;
    let id = sale["id"].as_str().unwrap();
    let edit = "--waiting-room 9 --challenge 0 --verified-only false --max-lapses 2 --accounts-before 2030-01-01T00:00:00Z";
    let sale = json_of(&app, &format!("sale edit {id} {edit}")).await;
    let eligibility = json!({
        "verified_email": false, "invited": false, "max_lapses": 2,
        "account_before": "2030-01-01T00:00:00Z", "claim": { "name": "tier", "value": "a=b" },
    });
    assert_eq!(
        json!([sale["waiting_room"], sale["challenge"], sale["waiting_list"], sale["eligibility"]]),
        json!([{ "passes_per_sec": 9, "turn_secs": 60 }, null, true, eligibility])
    );
    let packet = run(&app, "sale create --name B --red-packet 8.88 --stock 5").await;
    assert!(packet.contains("8.88 USD, of which 8.88 USD is unclaimed"), "{packet}");

    let raffle = Sale::from_json(
        json_of(&app, "sale create --name C --price 0 --raffle --codes uploaded").await,
    );
    let (id, file) = (&raffle.id, tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, (0..1_200).map(|n| format!("a+b&{n}\r\n")).collect::<String>()).unwrap();
    let added = run(&app, &format!("lists add {id} codes {}", file.path().display())).await;
    assert!(
        added.ends_with("(1200 in all)\nRead 1200, and added 1200. The list has 1200.\n"),
        "{added}"
    );
    assert_eq!(run(&app, &format!("lists show {id} codes")).await.lines().count(), 1_200);
    let entry = app.buyer(0).enter(&raffle).await.expect(201);
    assert!(run(&app, &format!("sale entries {id}")).await.contains("buyer-0@example.com"));
    app.draw(&raffle).await;

    let order = app.details(&raffle, &entry).await;
    let code = order["codes"][0]["code"].as_str().unwrap();
    assert_eq!(json_of(&app, &format!("codes check {code}")).await["redeemed_at"], Value::Null);
    run(&app, &format!("codes redeem {code} --sale {id}")).await;
    let (exit, output) = app.cli(&["codes", "redeem", code]).await;
    assert!(exit == 1 && output.contains("already_redeemed"), "{output}");
}
