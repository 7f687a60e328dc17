use serde_json::json;

use crate::harness::{Sale, Setup, each};

#[tokio::test]
async fn a_drop_is_run_from_the_command_line() {
    let app = Setup::standalone().start().await;
    let run = async |line: &str| app.cli_json(&line.split(' ').collect::<Vec<_>>()).await;
    let campaign = run("campaign create Autumn").await["id"].take();
    let campaign = campaign.as_str().unwrap();
    let create = "sale create --name Drop --currency EUR --price 120 --product Boot --product Clog --variant 42=1 --starts now --for 1h";
    let id = Sale::from_json(run(&format!("{create} --campaign {campaign}")).await).id;
    let sale = Sale::from_json(
        run(&format!("sale add-variant {id} 47 --product Boot --stock 1 --price 130")).await,
    );
    assert_eq!(each(&sale.json["items"], "name"), ["Boot", "Clog"]);

    let (code, output) = app
        .cli(&[
            "sale",
            "add-variant",
            &id,
            "48",
            "--product",
            "Bot",
            "--stock",
            "1",
            "--price",
            "1",
        ])
        .await;
    assert!(code != 0 && output.contains(r#"the sale has "Boot", "Clog""#), "{output}");

    let order = app.pay("p", &app.buyer(1).win_size(&sale, 0).await).await;
    let order = order["id"].as_str().unwrap();
    assert_eq!(run(&format!("orders exchange {order} Boot/47")).await["variant_name"], "47");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sent.csv");
    std::fs::write(&file, format!("Order;Tracking\n{order};A1\n")).unwrap();
    assert_eq!(
        run(&format!("orders ship {id} {} --carrier DHL", file.display())).await["changed"],
        1
    );

    let message = format!("sale message {id} --to buyers --subject News --text Hello");
    assert_eq!(run(&message).await["recipients"], 1);
    assert!(app.mailings(&sale).await.is_empty());
    run(&format!("{message} --send")).await;
    assert_eq!(run(&format!("sale messages {id}")).await["items"][0]["subject"], "News");

    let copy = Sale::from_json(run(&format!("sale duplicate {id}")).await).id;
    assert!(app.cli(&["sale", "preview", &copy]).await.1.contains("/preview?key="));
    std::fs::write(
        &file,
        "name,price,stock,starts,ends\nCap,5,1,2040-01-01T10:00Z,2040-01-01T11:00Z\n",
    )
    .unwrap();
    run(&format!("sale import {} --campaign {campaign} --currency EUR", file.display())).await;
    assert_eq!(run(&format!("campaign pause {campaign}")).await["figures"]["sales"], 3);
    assert!(app.cli(&["payments", "report", "--campaign", campaign]).await.1.contains("120"));
    assert_eq!(app.cli(&["sale", "delete", &copy]).await.0, 0);
    let called_off = run(&format!("sale call-off {id} --message Sorry --refund-fulfilled")).await;
    assert_eq!(called_off["called_off"]["message"], "Sorry");
    app.all_announced(&sale).await;
    assert_eq!(app.orders(&sale).await[0]["status"], json!("refunded"));
}
