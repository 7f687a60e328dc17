//! One process on one folder.

use std::{
    cell::Cell, collections::BTreeSet, fs, os::unix::fs::PermissionsExt, path::Path,
    process::Command,
};

use futures_util::{StreamExt, future::ready, stream};
use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{App, Client, Process, Sale, Setup, free_port, seckill, until};

/// With nothing set but its folder and its port.
fn bare(folder: &Path, port: u16) -> Command {
    let mut command = seckill(&["standalone", "--http-addr", &format!("127.0.0.1:{port}")]);
    command.env("SECKILL_DATA_DIR", folder);
    command
}

async fn fails_with_one_line(command: Command, expected: &str) {
    let (code, output) = Process::run(command).await;
    assert!(code == 1 && output.lines().count() == 1 && output.contains(expected), "{output}");
}

/// Writing past this size then fails as on a full disk, which takes root to make.
fn with_file_size_limit(command: &Command, kibibytes: usize) -> Command {
    let mut limited = Command::new("bash");
    limited.args(["-c", &format!("trap '' XFSZ; ulimit -f {kibibytes}; exec \"$@\""), "bash"]);
    limited.arg(command.get_program()).args(command.get_args());
    limited.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited
}

/// The order's id, if the answer was a 202. Nothing is sent again.
async fn try_to_buy(buyer: &Client, sale: &Sale) -> Option<String> {
    let post = |route: &str, body: Value| {
        Client::try_send(buyer.request(Method::POST, &format!("{}/{route}", sale.path)).json(&body))
    };
    let pass = post("passes", json!({})).await.ok()?.json["pass"].take();
    let reply = post("orders", json!({ "pass": pass })).await.ok()?;
    (reply.status == 202).then(|| reply.json["id"].as_str().unwrap().to_owned())
}

async fn stored_ids(app: &App, sale: &Sale) -> BTreeSet<String> {
    app.orders(sale).await.iter().map(|order| order["id"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn kill_9_in_a_rush_loses_no_202_and_the_rest_of_the_stock_sells() {
    let mut app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "stock": 1_500, "send_mail": false })).await;
    let mut accepted = BTreeSet::new();
    for round in 0..3 {
        let buyers: Vec<_> =
            (round * 700..(round + 1) * 700).map(|number| app.buyer(number)).collect();
        let (process, count) = (app.process("standalone"), Cell::new(0));
        let purchases =
            stream::iter(&buyers).map(|buyer| try_to_buy(buyer, &sale)).buffer_unordered(128);
        let killed_midway = purchases.filter_map(ready).inspect(|_| {
            if count.replace(count.get() + 1) == 200 {
                process.kill();
            }
        });
        accepted.extend(killed_midway.collect::<Vec<_>>().await);
        assert!((201..700).contains(&count.get()), "the kill missed the rush");

        app.process("standalone").start_again();
        app.ready().await;
        assert!(accepted.is_subset(&stored_ids(&app, &sale).await));
        app.books(&sale).await;
    }
    app.crowd(&sale, 0..2_100).await;
    assert_eq!(app.books(&sale).await, [0, 1_500, 0]);
    assert_eq!(stored_ids(&app, &sale).await.len(), 1_500);
}

#[tokio::test]
async fn no_buyer_is_told_of_an_order_that_is_not_on_disk() {
    let app = Setup::standalone().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    app.execute(sql(
        "CREATE TRIGGER fault BEFORE INSERT ON orders BEGIN SELECT RAISE(ABORT, 'fault'); END",
    ))
    .await;
    let purchase = json!({ "pass": buyer.pass(&sale).await });
    // The second try finds the first one's reservation in memory.
    for _ in 0..2 {
        buyer
            .post_once(&format!("{}/orders", sale.path), &purchase)
            .await
            .expect_problem(503, "unavailable");
    }
    assert_eq!(buyer.get("/orders").await.expect(200)["items"], json!([]));
    app.execute(sql("DROP TRIGGER fault")).await;
    buyer.win(&sale).await;
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
}

#[tokio::test]
async fn secrets_are_made_once_and_kept_private_and_mail_goes_to_the_folder() {
    let (parent, port) = (TempDir::new().unwrap(), free_port());
    let folder = parent.path().join("my shop?#%41");
    let mut process = Process::spawn(bare(&folder, port));
    process.prints("ready").await;
    let secrets = fs::read_to_string(folder.join("secrets.env")).unwrap();
    assert_eq!(
        secrets.lines().filter_map(|line| line.split('=').nth(1)).collect::<BTreeSet<_>>().len(),
        3
    );

    // The operators' commands find the token in the folder.
    let mut create =
        seckill(&["sale", "create", "--name", "Mug", "--price", "5", "--stock", "1", "--json"]);
    create.env("SECKILL_DATA_DIR", &folder).env("SECKILL_HTTP_ADDR", format!("127.0.0.1:{port}"));
    let sale = Sale::from_json(serde_json::from_str(&Process::run(create).await.1).unwrap());
    let (visitor, credentials) =
        (Client::new(port), json!({ "email": "a@example.com", "password": "12345678" }));
    visitor.post("/accounts", &credentials).await.expect(201);
    let buyer = visitor
        .with_token(visitor.post("/sessions", &credentials).await.json["token"].as_str().unwrap());
    let pass = buyer.pass(&sale).await;

    process.kill();
    process.start_again();
    let order = buyer.order(&sale, json!({ "pass": pass })).await.expect(202);
    assert_eq!(fs::read_to_string(folder.join("secrets.env")).unwrap(), secrets);
    let mail = folder.join(format!("mail/{}-1-created.eml", order["id"].as_str().unwrap()));
    until("the mail is written", async || mail.exists()).await;
    assert!(fs::read_to_string(&mail).unwrap().contains("Subject: You got it: Mug"));

    for path in
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).chain([mail, folder])
    {
        let expected = if path.is_dir() { 0o700 } else { 0o600 };
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, expected, "{path:?}");
    }
    assert!(
        secrets.lines().all(|line| !process.output().contains(line.split('=').nth(1).unwrap()))
    );
}

#[tokio::test]
async fn each_obstacle_to_starting_gives_one_message_and_loses_nothing() {
    let mut app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let order = app.buyer(0).win(&sale).await;
    let folder = app.data_folder().to_owned();
    fails_with_one_line(
        bare(&folder, free_port()),
        "another seckill is running on the data folder",
    )
    .await;
    app.process("standalone").stop().await;

    let port = free_port();
    let _taken = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
    fails_with_one_line(bare(&folder, port), "(SECKILL_HTTP_ADDR): the port is in use").await;
    // Not even root can make a folder inside a file.
    fails_with_one_line(bare(&folder.join("lock/shop"), 0), "cannot write to the data folder")
        .await;
    fails_with_one_line(with_file_size_limit(&bare(&folder, 0), 8), "is full; free some space")
        .await;
    app.execute(sql(
        "UPDATE schema_info SET version = version + 9, compatible_version = compatible_version + 9",
    ))
    .await;
    fails_with_one_line(bare(&folder, 0), "written by a newer release").await;
    app.execute(sql(
        "UPDATE schema_info SET version = version - 9, compatible_version = compatible_version - 9",
    ))
    .await;

    app.process("standalone").start_again();
    assert_eq!(app.buyer(0).buy(&sale).await.expect(200), order);
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
}

#[tokio::test]
async fn a_disk_that_fills_in_mid_sale_is_named_and_loses_no_202() {
    let mut app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "stock": 300, "send_mail": false })).await;
    let process = app.process("standalone");
    process.stop().await;
    let mut limited = Process::spawn(with_file_size_limit(&process.command, 1_024));
    limited.prints("ready").await;

    let mut accepted = BTreeSet::new();
    while let Some(id) = try_to_buy(&app.buyer(accepted.len()), &sale).await {
        accepted.insert(id);
    }
    assert!((1..300).contains(&accepted.len()), "{}", accepted.len());
    limited.prints("the disk that holds the database is full").await;
    app.gateway(0).get_once(&sale.path).await.expect(200);

    limited.kill();
    app.process("standalone").start_again();
    app.ready().await;
    assert!(accepted.is_subset(&stored_ids(&app, &sale).await));
    app.crowd(&sale, 0..400).await;
    assert_eq!(app.books(&sale).await, [0, 300, 0]);
}

#[tokio::test]
async fn a_backup_taken_in_a_rush_is_a_consistent_shop() {
    let mut app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "stock": 2_000, "send_mail": false })).await;
    let parent = TempDir::new().unwrap();
    let copy = parent.path().join("copy");
    let backup = |from: &Path| {
        let mut command = seckill(&["backup", copy.to_str().unwrap()]);
        command.env("SECKILL_DATA_DIR", from);
        command
    };
    let back_up_midway = async {
        until("orders come in", async || app.audit(&sale).await["held"].as_i64() > Some(0)).await;
        let before = stored_ids(&app, &sale).await;
        let (code, output) = Process::run(backup(app.data_folder())).await;
        assert_eq!(code, 0, "{output}");
        before
    };
    let (_, before) = tokio::join!(app.crowd(&sale, 0..2_000), back_up_midway);
    fails_with_one_line(backup(app.data_folder()), "the folder is not empty").await;
    fails_with_one_line(backup(parent.path()), "there is no database in").await;

    let process = app.process("standalone");
    process.stop().await;
    process.command.env("SECKILL_DATA_DIR", &copy);
    process.start_again();
    app.ready().await;
    let restored = stored_ids(&app, &sale).await;
    assert!(before.is_subset(&restored));
    assert_eq!(app.books(&sale).await[1], restored.len() as i64);
    // It would sell again what was sold after the backup.
    assert_eq!(app.gateway(0).get(&sale.path).await.json["state"], "paused");
    app.cli_json(&["sale", "resume", &sale.id]).await;
    app.restart_all().await;
    assert_ne!(app.gateway(0).get(&sale.path).await.json["state"], "paused");
}

#[tokio::test]
async fn settings_come_from_a_file_unless_they_are_set() {
    let (folder, port) = (TempDir::new().unwrap(), free_port());
    let file = folder.path().join("shop.env");
    let settings = format!(
        "SECKILL_HTTP_ADDR=127.0.0.1:{port}\r\nSECKILL_ADMIN_TOKEN=token-$from-the-file\r\n\
         SECKILL_DATA_DIR=/dev/null/overridden\r\nSECKILL_TYPO=1\r\n"
    );
    fs::write(&file, settings).unwrap();
    let mut command = seckill(&["standalone", "--env-file", file.to_str().unwrap()]);
    command.env("SECKILL_DATA_DIR", folder.path());
    let mut process = Process::spawn(command);
    process.prints("sets SECKILL_TYPO, which no command reads").await;
    Client::new(port).with_token("token-$from-the-file").get("/admin/sales").await.expect(200);
    assert!(!fs::read_to_string(folder.path().join("secrets.env")).unwrap().contains("ADMIN"));
    process.stop().await;

    fails_with_one_line(
        seckill(&["standalone", "--env-file=/dev/null/shop.env"]),
        "cannot read the settings",
    )
    .await;
}
