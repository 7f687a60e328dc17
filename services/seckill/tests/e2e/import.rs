//! `seckill sale import`. The many forms of a file are tested beside its reader.

use seckill_platform::database::sql;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::harness::{App, Setup};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sales.csv");

in_every_mode!(the_example_is_imported_once_however_often_it_is_run);

async fn import(app: &App, file: impl AsRef<[u8]>, options: &[&str]) -> (i32, String) {
    let saved = NamedTempFile::new().unwrap();
    std::fs::write(&saved, file).unwrap();
    app.cli(&[&["sale", "import", saved.path().to_str().unwrap()], options].concat()).await
}

async fn items_and_sales(app: &App) -> [i64; 2] {
    let items = app.count(sql("SELECT COUNT(*) AS n FROM items")).await;
    [items, app.count(sql("SELECT COUNT(*) AS n FROM sales")).await]
}

async fn the_example_is_imported_once_however_often_it_is_run(setup: Setup) {
    let app = setup.start().await;
    let sales = app.cli_json(&["sale", "import", EXAMPLE]).await;
    let facts =
        sales.as_array().unwrap().iter().map(|sale| {
            json!([sale["item"]["name"], sale["price"], sale["stock"], sale["starts_at"]])
        });
    let expected = json!([
        ["Keyboard, wireless", 1999, 100, "2030-11-29T14:00:00Z"],
        ["限量球鞋", 129_950, 3500, "2030-11-10T16:00:00Z"],
        ["Teapot", 4980, 30, "2030-11-23T03:00:00Z"],
        ["Café set", 12_750, 40, "2030-11-15T15:00:00Z"],
    ]);
    assert_eq!(facts.collect::<Value>(), expected);
    assert_eq!(app.cli_json(&["sale", "show", sales[1]["id"].as_str().unwrap()]).await, sales[1]);

    assert_eq!(app.cli_json(&["sale", "import", EXAMPLE]).await, sales);
    assert_eq!(items_and_sales(&app).await, [4, 4]);
}

#[tokio::test]
async fn a_dry_run_shows_the_sales_and_creates_nothing() {
    let app = Setup::standalone().start().await;
    let (code, output) = app.cli(&["sale", "import", EXAMPLE, "--dry-run"]).await;
    let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
    let row = "4 - 限量球鞋 42 1349.00 CNY 1500 2030-11-11 00:00:00 +08:00 2030-11-11 00:30:00";
    assert!(code == 0 && words.contains(row) && words.ends_with("imports 4 sales."), "{output}");
    let sales = app.cli_json(&["sale", "import", EXAMPLE, "--dry-run"]).await;
    assert_eq!(json!([sales[3]["id"], sales[3]["price"]]), json!([null, 12_750]));
    assert_eq!(items_and_sales(&app).await, [0, 0]);
}

#[tokio::test]
async fn a_chinese_spreadsheet_sells_an_existing_item() {
    let app = Setup::standalone().start().await;
    let item = app.admin.post("/admin/items", &json!({ "name": "茶杯" })).await.expect(201);
    let file = format!(
        "双十一秒杀,,,,\r\n商品ID,秒杀价（元）,库存,开始时间,时长\r\n{},9.9,3,2020/11/11 0:00,30000天\r\n",
        item["id"].as_str().unwrap()
    );
    let options = ["--currency", "CNY", "--tz", "Asia/Shanghai", "--json"];
    let (code, output) = import(&app, encoding_rs::GBK.encode(&file).0, &options).await;
    assert_eq!(code, 0, "{output}");
    let sale = serde_json::from_str::<Value>(&output).unwrap()[0].take();
    assert_eq!(sale["item"]["id"], item["id"]);
    let order = app.buyer(1).win(&crate::harness::Sale::from_json(sale)).await;
    assert_eq!(json!([order["amount"], order["currency"]]), json!([990, "CNY"]));
}

#[tokio::test]
async fn refusals_name_their_cells_and_create_nothing() {
    let app = Setup::standalone().start().await;
    let file = "name,item id,variant,price,stock,starts,duration,image\n\
        Mug,,,1,1,now,1h,\n\
        Tee,,S,1,1,now,1h,\n\
        ,,M,1,2000000000,,,\n\
        Cap,,,1,1,now,1h,cap.png\n\
        ,482113907154420000,,1,1,now,1h,\n";
    let (code, output) = import(&app, file, &["--currency", "USD"]).await;
    for expected in [
        "nothing was imported",
        "3 mistakes",
        "row 4, column E (stock), \"2000000000\": ",
        "row 5, column H (image), \"cap.png\": must start with https://",
        "row 6, column B (item id), \"482113907154420000\": ",
        "keeps only 15 digits",
    ] {
        assert!(code == 1 && output.contains(expected), "{expected}: {output}");
    }
    assert_eq!(items_and_sales(&app).await, [0, 0]);
}
