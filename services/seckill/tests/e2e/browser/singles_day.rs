//! A Chinese shop's 11.11, in Chinese. `generated_client.rs` has the engineer's client.

use chrono::{FixedOffset, TimeDelta, Utc};
use seckill_text::language::Language;
use serde_json::json;

use crate::harness::{ADMIN_TOKEN, Browser, Receiver, Sale, Setup, until};

fn chinese(message: &str, values: &[(&str, &str)]) -> String {
    Language::of(Some("zh")).say_with(message, values)
}

/// 300 products in 15 hourly rounds. The second is open, and so is the first: an import takes no sale that has ended.
fn products() -> String {
    let first = (Utc::now() - TimeDelta::minutes(65))
        .with_timezone(&FixedOffset::east_opt(8 * 3600).unwrap());
    let row = |number: i64| {
        let start = (first + TimeDelta::hours(number / 20)).format("%Y/%m/%d %H:%M");
        let hours = if number < 20 { 2 } else { 1 };
        format!("D{number},商品{number}号,{}.90,50,{start},{hours}h\r\n", 100 + number)
    };
    format!(
        "活动编号,商品名称,秒杀价,库存,开抢时间,时长\r\n{}",
        (0..300).map(row).collect::<String>()
    )
}

#[tokio::test]
async fn a_campaign_is_imported_rehearsed_and_watched_and_its_webhooks_catch_up() {
    let shop = Receiver::start().await;
    let app = Setup::standalone().webhooks_to(&shop.url).start().await;
    let browser = Browser::at(&app.admin.url).await.speaking("zh-CN", "Asia/Shanghai").await;
    browser.sign_in(ADMIN_TOKEN).await;
    browser.press_all(&["Campaigns", "New campaign"]).await;
    browser.fill("Name", "双十一").await;
    browser.press_all(&["Save", "Import"]).await;

    let (folder, right) = (tempfile::tempdir().unwrap(), products());
    let file = folder.path().join("双十一.csv");
    let check = async |text: &str| {
        std::fs::write(&file, encoding_rs::GBK.encode(text).0).unwrap();
        browser.fill("File", file.to_str().unwrap()).await;
        browser.press("Check the file").await;
    };
    browser.fill("Currency", "CNY").await;
    check(&right.replace("107.90,50", "待定,50").replace("109.90,50", "109.90,")).await;
    browser.looks_right("console-import-refused", "row 9, column C (秒杀价), \"待定\"").await;
    browser.shows("row 11, column D (库存)").await;
    check(&right).await;
    browser.shows(&chinese("admin-import-found", &[("sales", "300"), ("units", "15,000")])).await;
    browser.shows("商品299号 ¥399.90 50").await;
    assert_eq!(app.admin.get("/admin/sales").await.expect(200)["items"], json!([]));
    browser.press("Import them").await;
    browser.until("location.pathname.startsWith('/admin/campaigns/')").await;
    let open = app.admin.get("/admin/sales?state=open").await.expect(200);
    for sale in &open["items"].as_array().unwrap()[20..] {
        app.edit(
            &Sale::from_json(sale.clone()),
            json!({ "ends_at": crate::harness::time_in(-300) }),
        )
        .await
        .expect(200);
    }
    browser.reload().await;
    let round = |sold| {
        chinese(
            "admin-round-figures",
            &[("sales", "20"), ("sold", sold), ("stock", "1,000"), ("held", "0")],
        )
    };
    browser.looks_right("console-rounds", &round("0")).await;
    let rounds = "[...document.querySelectorAll('.round')].map(({ open }) => +open).join('')";
    assert_eq!(browser.eval(rounds).await, "010000000000000");
    browser
        .until("/商品20号.*商品21号.*商品22号.*商品23号.*商品39号/s.test(document.body.innerText)")
        .await;
    let campaign = browser.eval("location.pathname").await;

    app.cli_json(&["loadtest", "journey", "--buyers", "20"]).await;
    app.all_delivered().await;
    assert_eq!(
        (shop.taken().len(), app.admin.get("/admin/orders").await.expect(200)["items"].take()),
        (0, json!([]))
    );

    let found = app.admin.get("/admin/sales?q=D25&state=open").await.expect(200)["items"][0].take();
    let sale = Sale::from_json(found);
    let packet = json!({ "kind": "red_packet", "currency": "CNY", "price": null, "stock": 1, "packet_total": 888 });
    let packet = app.sale(packet).await;
    browser.arrive(&app, 1, &packet).await;
    browser.until("buy.ariaDisabled === 'false' && (buy.click() ?? true)").await;
    browser.until("document.querySelector('.packet')?.innerText.includes('¥8.88')").await;
    browser.looks_right("packet-chinese", "红包").await;
    browser.open("/").await;
    browser.looks_right("front-chinese", "商品25号").await;
    browser.until("document.querySelectorAll('#open .offer').length === 21").await;

    app.all_delivered().await;
    let before = shop.taken().len();
    shop.answer_with(503);
    browser.press_all(&["商品25号", "Buy now"]).await;
    browser.says("Awaiting payment").await;
    app.pay("p", &app.orders(&sale).await[0]).await;
    browser.open("/admin").await;
    browser.looks_right("console-overview-chinese", "503").await;
    browser.says("Webhook receiver").await;
    browser.eval("document.querySelector('#attention a[href*=pending]').click()").await;
    browser.press("Try all now").await;
    shop.answer_with(200);
    browser.press("Send").await;
    until("the shop has caught up", async || shop.taken().len() == before + 2).await;
    browser.open(campaign.as_str().unwrap()).await;
    browser.shows(&round("1")).await;
    browser.has_no_errors_but(&["status of 422"]).await;
}
