//! The audit must notice each way in which the books can be wrong.

use seckill_platform::database::sql;
use serde_json::json;

use crate::harness::Setup;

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
        (
            "UPDATE orders SET status = 'expired'",
            "UPDATE orders SET status = 'unpaid'",
            ", which is expired",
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
