use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{Client, Process, Setup, free_port, seckill};

#[tokio::test]
async fn the_demo_has_a_drop_a_concert_and_a_campaign_and_its_purchase_works_as_pasted() {
    let (port, temporary) = (free_port(), TempDir::new().unwrap());
    let mut command = seckill(&["demo", "--http-addr", &format!("127.0.0.1:{port}")]);
    command.env("TMPDIR", temporary.path());
    let mut demo = Process::spawn(command);
    demo.prints("Ctrl-C stops it").await;
    let welcome = demo.output();

    let token = welcome.split("Operator token").nth(1).unwrap().split_whitespace().next().unwrap();
    let sales = Client::new(port).with_token(token).get("/admin/sales").await.expect(200);
    let states: Vec<_> =
        sales["items"].as_array().unwrap().iter().map(|sale| &sale["state"]).collect();
    assert_eq!(states[3..], ["upcoming", "open", "open", "open", "open", "ended"]);
    let [drop, concert] = [3, 4].map(|index| &sales["items"][index]);
    assert_eq!((drop["items"].as_array().unwrap().len(), &concert["stock"]), (3, &2000.into()));

    let pasted = welcome.split("\n\n").find(|block| block.contains("curl")).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", pasted]).env("no_proxy", "*");
    let order: Value = serde_json::from_str(&Process::run(shell).await.1).unwrap();
    assert_eq!((&order["status"], &order["amount"]), (&"unpaid".into(), &1999.into()));

    demo.signal("HUP");
    assert!(demo.exited().await.success());
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_crowd_sells_out_a_sale_and_the_audit_is_printed() {
    let folder = TempDir::new().unwrap();
    // The second run finds the first one's folder.
    for _ in 0..2 {
        let mut command = seckill(&["demo", "--crowd", "300", "--http-addr", "127.0.0.1:0"]);
        command.env("SECKILL_DATA_DIR", folder.path());
        let (code, output) = Process::run(command).await;
        assert_eq!(code, 0, "{output}");
        assert!(output.contains("270 were refused as sold_out."), "{output}");
        let audit: Vec<_> = output.lines().last().unwrap().split_whitespace().skip(1).collect();
        assert_eq!(audit, ["30", "0", "30", "0", "0", "0", "consistent"]);
    }
}

#[tokio::test]
async fn the_demo_stays_out_of_a_real_shops_folder() {
    let mut app = Setup::standalone().start().await;
    std::fs::write(app.data_folder().join("demo"), "it began as a demo").unwrap();
    app.restart_all().await;
    app.process("standalone").stop().await;
    let mut command = seckill(&["demo", "--crowd", "1", "--http-addr", "127.0.0.1:0"]);
    command.env("SECKILL_DATA_DIR", app.data_folder());
    let (code, output) = Process::run(command).await;
    assert!(code == 1 && output.contains("holds a real shop's data"), "{output}");
}
