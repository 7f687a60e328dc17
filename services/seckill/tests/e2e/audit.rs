//! The audit must notice each way in which the books can be wrong.

use seckill_platform::database::sql;
use serde_json::json;

use crate::harness::{Setup, until};

in_every_mode!(the_audit_names_what_was_changed_in_the_tables);

async fn the_audit_names_what_was_changed_in_the_tables(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 3 })).await;
    app.crowd(&sale, 0..2).await;
    assert_eq!(app.books(&sale).await, [1, 2, 0]);
    app.all_delivered().await;
    let (code, output) = app.cli(&["audit"]).await;
    assert_eq!(code, 0, "{output}");
    let row: Vec<_> = output.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, [&*sale.id, "3", "1", "2", "0", "0", "1", "consistent"]);

    for (fault, undo, expected) in [
        (
            "UPDATE stocks SET stock = 4",
            "UPDATE stocks SET stock = 3",
            "stock 4 is not available 1 + held 2 + sold 0",
        ),
        (
            "UPDATE stocks SET held = 0",
            "UPDATE stocks SET held = 2",
            "the stock row has 0 units held, the orders have 2",
        ),
        (
            "UPDATE orders SET quantity = 2",
            "UPDATE orders SET quantity = 1",
            "oversold: 4 units are in live orders, of 3",
        ),
        (
            "UPDATE orders SET status = 'expired'",
            "UPDATE orders SET status = 'unpaid'",
            "the gate has 2 holders for 0 live orders",
        ),
    ] {
        app.execute(sql(fault)).await;
        let (code, output) = app.cli(&["audit", &sale.id]).await;
        assert!(code == 1 && output.contains(expected), "{output}");
        app.execute(sql(undo)).await;
        assert_eq!(app.cli(&["audit", &sale.id]).await.0, 0);
    }
    app.execute(sql("DELETE FROM sale_log WHERE number = 1")).await;
    assert!(app.audit(&sale).await["problems"][0].as_str().unwrap().starts_with("the log has"));

    let (code, output) = app.cli(&["audit", "5"]).await;
    assert_eq!((code, &*output), (1, "error: there is no such sale (not_found)\n"));
}

#[tokio::test]
async fn a_counter_set_by_hand_is_found_and_repaired() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    app.crowd(&sale, 0..4).await;
    for wrong in ["50", "0"] {
        assert_eq!(app.books(&sale).await, [6, 4, 0]);
        app.servers().redis.run::<()>(&["SET", &sale.counter_key(), wrong]).await;
        let (code, output) = app.cli(&["audit", &sale.id]).await;
        assert!(
            code == 1 && output.contains(&format!("the gate has {wrong} units on sale")),
            "{output}"
        );
        assert_eq!(app.cli(&["audit", &sale.id, "--repair"]).await.0, 0);
    }
    assert_eq!(app.books(&sale).await, [6, 4, 0]);
}

#[tokio::test]
async fn a_gate_that_is_ahead_of_the_database_halts_until_it_is_repaired() {
    let app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({ "send_mail": false })).await, app.buyer(1));
    app.buyer(0).win(&sale).await;
    for restore in [
        "DELETE FROM orders",
        "UPDATE stocks SET available = 10, held = 0",
        "DELETE FROM sale_log WHERE number > 1",
        "UPDATE sales SET log_head = 1",
    ] {
        app.execute(sql(restore)).await;
    }
    until("it halts", async || app.audit(&sale).await["problems"].to_string().contains("halted"))
        .await;
    let purchase = json!({ "pass": buyer.pass(&sale).await });
    buyer
        .post_once(&format!("{}/orders", sale.path), &purchase)
        .await
        .expect_problem(503, "unavailable");
    app.service("gateway").process.prints("seckill audit --repair").await;

    assert_eq!(app.cli(&["audit", &sale.id, "--repair"]).await.0, 0);
    buyer.win(&sale).await;
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
}
