//! Each service's metrics, with their types and the names of their labels.

use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use super::{Facts, assert_edits_break};
use crate::harness::{App, until};

/// More than a gateway lets in at once.
const TOO_MANY_SIGN_INS: usize = 520;

/// A label shows only once something has been counted, so this first provokes one of each.
pub async fn facts(app: &App) -> Facts {
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    buyer.win(&sale).await;
    app.orders(&sale).await;
    app.admin.post(&format!("{}/repair", sale.admin_path), &json!({})).await.expect(200);
    let current = format!("{}/orders/current", sale.path);
    until("the buyer is limited", async || {
        let burst = futures_util::future::join_all((0..50).map(|_| buyer.get(&current))).await;
        burst.iter().any(|reply| reply.status == 429)
    })
    .await;
    let mut facts = counted(app, "order", &["replica_reads"]).await;
    facts.extend(counted(app, "notification", &["mail_attempts", "webhook_attempts"]).await);

    app.service("order").process.signal("STOP");
    let mut waiting = Vec::new();
    for number in 0..TOO_MANY_SIGN_INS {
        let body = json!({ "email": format!("{number}@example.com"), "password": "12345678" });
        let (body, port) = (body.to_string(), app.service("gateway").port);
        let head = "POST /api/v1/accounts HTTP/1.1\r\nhost: shop\r\ncontent-length";
        let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
        stream.write_all(format!("{head}: {}\r\n\r\n{body}", body.len()).as_bytes()).await.unwrap();
        waiting.push(stream);
    }
    facts.extend(counted(app, "gateway", &["gate_rebuilds", "requests_shed"]).await);
    facts
}

/// A service's facts, once the counters that come late are there.
async fn counted(app: &App, role: &str, counters: &[&str]) -> Facts {
    let scrape = async || app.service(role).ops.get("//metrics").await.text;
    for counter in counters {
        let series = format!("seckill_{counter}_total{{");
        until(&format!("the {role} has {series}…}}"), async || scrape().await.contains(&series))
            .await;
    }
    read_metrics(role, &scrape().await)
}

fn read_metrics(role: &str, text: &str) -> Facts {
    let (mut facts, mut subject) = (Facts::new(), String::new());
    for line in text.lines() {
        if let Some((name, kind)) =
            line.strip_prefix("# TYPE ").and_then(|rest| rest.split_once(' '))
        {
            subject = format!("metric {name} of the {role}");
            facts.insert(format!("{subject}: is a {kind}"));
        } else if let Some((_, labels)) = line.split_once('{').filter(|_| !line.starts_with('#')) {
            let names = labels.split(',').filter_map(|label| Some(label.split_once('=')?.0));
            facts.extend(names.map(|name| format!("{subject}: has the label {name}")));
        }
    }
    facts
}

#[test]
fn what_breaks_a_dashboard_is_found_and_additions_are_not() {
    assert_edits_break(
        |text| read_metrics("gateway", text),
        "# TYPE backlog gauge\nbacklog 0\n# TYPE sold counter\nsold_total{outcome=\"ok\"} 1\n",
        &[
            ("backlog", "queued", &["gone: metric backlog of the gateway: is a gauge"]),
            ("counter", "gauge", &["gone: metric sold of the gateway: is a counter"]),
            ("outcome", "result", &["gone: metric sold of the gateway: has the label outcome"]),
            ("{", "{sale=\"1\",", &[]),
        ],
    );
}
