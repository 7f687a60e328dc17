//! Nothing that the release offered is gone.
//!
//! A binary's interface is a set of facts, each a line `subject: statement`. Today's must have all
//! of the release's. A statement that starts with `requires` is the other way round: it may go, but
//! a subject of the release must not gain one.

mod commands;
mod metrics;
mod openapi;
mod proto;
mod routes;

use std::{collections::BTreeSet, path::Path};

use super::read_fixture;
use crate::harness::{App, Setup};

pub type Facts = BTreeSet<String>;

/// With these, every route and metric can be made to appear. Nothing listens on port 1.
pub fn setup() -> Setup {
    Setup::servers()
        .env("SECKILL_UNLIMITED_ADDRESSES", "127.0.0.1")
        .webhooks_to("http://127.0.0.1:1/")
        .env("SECKILL_REPLICA_URL", "mysql://127.0.0.1:1/replica")
        .env("SECKILL_RATE_LIMIT_PER_BUYER", "5")
        .env("SECKILL_SANDBOX_CHECKOUT", "on")
}

/// `app` runs `program`, and is of no more use afterwards.
pub async fn facts(app: &App, program: &Path) -> Facts {
    let mut facts = openapi::facts(&app.gateway(0).get("//openapi.json").await.expect(200));
    facts.extend(routes::facts(app).await);
    facts.extend(commands::facts(program));
    facts.extend(proto::facts(&proto::files(app).await));
    facts.extend(metrics::facts(app).await);
    facts
}

fn breaks(released: &Facts, today: &Facts) -> Vec<String> {
    let subject = |fact: &String| fact.split_once(": ").unwrap().0.to_owned();
    let is_demand = |fact: &String| fact.contains(": requires ");
    let subjects: BTreeSet<String> = released.iter().map(subject).collect();
    let gone = released.difference(today).filter(|fact| !is_demand(fact));
    let new = today.difference(released);
    let demanded = new.filter(|fact| is_demand(fact) && subjects.contains(&subject(fact)));
    let gone = gone.map(|fact| format!("gone: {fact}"));
    gone.chain(demanded.map(|fact| format!("new: {fact}"))).collect()
}

#[tokio::test]
async fn nothing_of_the_releases_interface_is_gone() {
    let released: Facts = read_fixture("interface.txt").lines().map(str::to_owned).collect();
    for kind in ["answer", "command", "enum", "message", "metric", "request", "route", "service"] {
        assert!(released.iter().any(|fact| fact.starts_with(kind)), "no {kind} was recorded");
    }
    let today = facts(&setup().start().await, Path::new(env!("CARGO_BIN_EXE_seckill"))).await;
    let breaks = breaks(&released, &today);
    assert!(breaks.is_empty(), "\n{}", breaks.join("\n"));
}

/// For the tests of each kind of fact: replacing a piece of `text` breaks just what is expected.
#[track_caller]
fn assert_edits_break(read: impl Fn(&str) -> Facts, text: &str, edits: &[(&str, &str, &[&str])]) {
    for (from, to, expected) in edits {
        assert!(text.contains(from), "{from}");
        assert_eq!(breaks(&read(text), &read(&text.replace(from, to))), *expected, "{from} → {to}");
    }
}
