//! The operators' commands.

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use crate::harness::{App, Process, Setup, free_port, seckill};

async fn create(app: &App, arguments: &str) -> Value {
    let arguments: Vec<&str> = arguments.split('|').collect();
    app.cli_json(&[&["sale", "create"], &arguments[..]].concat()).await
}

#[tokio::test]
async fn a_sale_is_created_as_people_type_it() {
    let app = Setup::standalone().start().await;
    let before = Utc::now().timestamp();
    let sale = create(
        &app,
        "--name|Mug|--price|19.99|--stock|5|--starts|in 10m|--for|1h30m|--pay-within|5m",
    )
    .await;
    let time = |field: &str| {
        DateTime::parse_from_rfc3339(sale[field].as_str().unwrap()).unwrap().timestamp()
    };
    assert!((before..=Utc::now().timestamp()).contains(&(time("starts_at") - 600)));
    assert_eq!(time("ends_at") - time("starts_at"), 5_400);
    assert_eq!([&sale["price"], &sale["stock"], &sale["pay_within_secs"]], [1999, 5, 300]);

    let item = sale["item"]["id"].as_str().unwrap();
    let terms = "--currency|JPY|--price|500|--variant|S=2|--variant|a=b=3@800|--starts|2090-11-11 00:00|--tz|Asia/Tokyo";
    let sale = create(&app, &format!("--item|{item}|{terms}")).await;
    assert_eq!([&sale["starts_at"], &sale["time_zone"]], ["2090-11-10T15:00:00Z", "Asia/Tokyo"]);
    let variants = sale["variants"].as_array().unwrap().iter();
    let variants: Vec<_> =
        variants.map(|each| json!([each["name"], each["stock"], each["price"]])).collect();
    assert_eq!(variants, [json!(["S", 2, 500]), json!(["a=b", 3, 800])]);
}

#[tokio::test]
async fn sales_are_shown_as_tables_and_as_json() {
    let app = Setup::standalone().start().await;
    let sale = create(&app, "--name|球鞋|--price|1.5|--currency|KWD|--stock|7|--starts|2090-01-02 03:04|--tz|Asia/Kuwait").await;
    let id = sale["id"].as_str().unwrap();
    assert_eq!(app.cli_json(&["sale", "list"]).await, json!([sale]));
    assert_eq!(app.cli_json(&["sale", "show", id]).await, sale);

    let row = format!("{id}  球鞋  upcoming  1.500 KWD  7/7   2090-01-02 03:04:00 +03:00  public");
    assert_eq!(app.cli(&["sale", "list"]).await.1.lines().nth(1), Some(&*row));
    let shown = app.cli(&["sale", "show", id]).await.1;
    assert!(shown.contains("7 of 7 left") && shown.contains("to pay within 15m"), "{shown}");
}

#[tokio::test]
async fn a_script_with_a_reference_can_run_twice() {
    let app = Setup::standalone().start().await;
    for _ in 0..2 {
        let (code, output) = app
            .cli(&["sale", "create", "--name=Mug", "--price=1", "--stock=1", "--reference=drop"])
            .await;
        assert_eq!(code, 0, "{output}");
    }
    assert_eq!(app.cli_json(&["sale", "list"]).await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_typing_mistake_is_named_and_creates_nothing() {
    let app = Setup::standalone().start().await;
    for (mistake, expected) in [
        (&["--price", "19.9999"][..], "--price: USD has 2 decimals"),
        (&["--price", "19,999"], "--price: this could be 19999 or 19.999"),
        (&["--price", "1", "--currency", "euro"], "EURO is not an ISO 4217"),
        (&["--price", "1", "--starts", "2090-01-01 10:00"], "--starts: it has no zone"),
        (&["--price", "1", "--tz", "Paris"], "write an IANA name"),
        (&["--price", "1", "--for", "0s"], "the sale must end after it starts"),
        (&["--price", "1", "--starts", "2020-01-01T10:00Z"], "would have ended already"),
        (&["--price", "1", "--for", "1M"], "M could mean months"),
    ] {
        let (code, output) = app
            .cli(&[&["sale", "create", "--name", "Mug", "--stock", "1"], mistake].concat())
            .await;
        assert!(code != 0 && output.contains(expected), "{output}");
    }
    assert_eq!(
        app.count(seckill_platform::database::sql("SELECT COUNT(*) AS n FROM items")).await,
        0
    );
}

#[tokio::test]
async fn a_gateway_that_is_not_there_is_named() {
    let url = format!("http://127.0.0.1:{}", free_port());
    let (code, output) =
        Process::run(seckill(&["sale", "list", "--url", &url, "--admin-token", "t"])).await;
    assert!(
        code == 1 && output.starts_with(&format!("error: no answer from the gateway at {url}")),
        "{output}"
    );
}

#[tokio::test]
async fn it_tells_its_version_and_completes_its_commands() {
    let version = format!("seckill {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Process::run(seckill(&["--version"])).await, (0, version));
    for shell in ["bash", "zsh", "fish"] {
        let (code, script) = Process::run(seckill(&["completions", shell])).await;
        assert!(code == 0 && script.contains("max-quantity"), "{shell}");
    }
}
