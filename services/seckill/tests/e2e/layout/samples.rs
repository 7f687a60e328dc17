//! Small crates that break each rule, beside code that only looks as if it did.

use super::{graph::Crate, rules};

const NOTHING: [&str; 0] = [];

/// A module that is declared and has no file here is empty.
fn sample(name: &str, dependencies: &[&str], files: &[(&str, &str)]) -> Crate {
    let read_file = |wanted: &str| {
        let text_of = |name: &str| files.iter().find(|(file, _)| *file == name).map(|file| file.1);
        let is_folder = text_of(&wanted.replace(".rs", "/mod.rs")).is_some();
        (!is_folder).then(|| text_of(wanted).unwrap_or_default().to_owned())
    };
    Crate::read(name, dependencies.iter().map(|name| name.to_string()).collect(), &read_file)
}

/// `b/inner.rs` uses `a.rs`, whose further text is given.
fn circles_if_a_has(text: &str) -> Vec<String> {
    let files = [
        ("lib.rs", "mod a; mod b; mod deprecated; pub use {a::A, b::*, deprecated::*};"),
        ("a.rs", &format!("pub struct A; {text}")),
        ("b/mod.rs", "mod inner; pub use self::inner::{B, Id, inner, make as build};"),
        ("b/inner.rs", "pub struct B(crate::A); pub fn make() {} pub fn inner() {} ids!(Id);"),
        ("deprecated.rs", "pub struct Old(crate::A, crate::B);"),
    ];
    rules::circles(&sample("seckill-api", &[], &files))
}

#[test]
fn a_circle_is_found_however_its_path_is_written() {
    for (text, item) in [
        ("use crate::b::inner::B;", "B"),
        ("use super::{b::{B as Other}};", "B"),
        ("use crate::B;", "B"),
        ("use crate::b::Id;", "Id"),
        ("use crate::b::inner;", "inner"),
        ("pub mod c {} use crate::B;", "B"),
        ("use crate::b::{self}; fn f() { b::build() }", "make"),
        ("use crate::b::*; fn f(_: B) {}", "B"),
        ("pub use crate::b::B; fn f(_: B) {}", "B"),
        ("fn f() { use crate::b::build; }", "make"),
        ("fn f() { vec![self::super::b::B::new()]; }", "B"),
        ("mod inline { fn f(_: super::super::B) {} }", "B"),
        ("#[cfg(test)] mod tests {} use crate::B;", "B"),
    ] {
        let circle = format!("a.rs → b/inner.rs ({item}) → a.rs (A)");
        assert_eq!(circles_if_a_has(text), [circle], "{text}");
    }
}

#[test]
fn reexports_tests_comments_and_aliases_make_no_circle() {
    for text in [
        "pub use crate::b::B;",
        "pub(crate) use crate::b::build; fn f(a: A) { a.build() }",
        "#[cfg(test)] mod tests { use crate::B; }",
        "/// See [`crate::B`].\nconst TEXT: &str = \"crate::B\";",
        "use crate::Old;",
    ] {
        assert_eq!(circles_if_a_has(text), NOTHING, "{text}");
    }
}

#[test]
fn a_circle_through_a_parent_is_found() {
    let files = [
        ("lib.rs", "mod a; mod b; pub struct Config; fn start() { a::run() }"),
        ("a.rs", "pub fn run() { crate::b::go() }"),
        ("b.rs", "pub fn go(_: super::Config) {}"),
    ];
    let circle = "a.rs → b.rs (go) → lib.rs (Config) → a.rs (run)";
    assert_eq!(rules::circles(&sample("seckill-api", &[], &files)), [circle]);
}

#[test]
fn a_crate_that_imports_sideways_or_up_is_found() {
    let check = |name, dependencies: &[&str], files: &[(&str, &str)]| {
        rules::arrows_between_crates(&sample(name, dependencies, files))
    };
    let both = ["seckill-order", "seckill-proto", "tokio"];
    assert_eq!(check("seckill-gateway", &both, &[]), ["imports seckill-order"]);
    assert_eq!(check("seckill-new", &[], &[]), ["has no place in CRATE_ARROWS"]);

    let with_root = |root| {
        let files = [("lib.rs", root), ("deprecated.rs", "pub use seckill_text::Language;")];
        check("seckill-platform", &["seckill-text"], &files)
    };
    assert_eq!(with_root("mod deprecated;"), NOTHING);
    assert_eq!(with_root("mod deprecated; use seckill_text::Table;"), ["imports seckill-text"]);
}

#[test]
fn an_arrow_up_the_layers_is_found() {
    let gateway = [
        ("lib.rs", "mod app; mod backends; mod helper; mod http; mod sale;"),
        ("http.rs", "pub struct Problem(crate::sale::Registry);"),
        ("app.rs", "use crate::http::Problem;"),
        ("sale.rs", "pub struct Registry;"),
        ("backends.rs", "use crate::helper::help;"),
        ("helper.rs", "pub fn help(_: crate::sale::Registry) {}"),
    ];
    assert_eq!(
        rules::arrows_between_layers(&sample("seckill-gateway", &[], &gateway)),
        ["app.rs → http.rs (Problem)", "backends.rs → helper.rs (help) → sale.rs (Registry)"]
    );
    let order = [
        ("lib.rs", "mod app; mod grpc; mod jobs; mod ledger; mod store;"),
        ("ledger.rs", "pub struct Ledger;"),
        ("store.rs", "use crate::ledger::Ledger;"),
    ];
    assert_eq!(
        rules::arrows_between_layers(&sample("seckill-order", &[], &order)),
        ["has no `consumer`", "store.rs → ledger.rs (Ledger)"]
    );
}

#[test]
fn sql_outside_the_store_is_found() {
    let files = [
        ("lib.rs", "mod app; mod grpc; mod jobs; mod ledger; mod store;"),
        ("app.rs", "fn f() { run(format!(\"SELECT id FROM {TABLE}\")) }"),
        ("grpc.rs", "/// SELECT is not used here.\nuse seckill_platform::database::Database;"),
        ("jobs.rs", "const PURGE: &str = include_str!(\"purge.sql\");"),
        ("ledger.rs", "use seckill_platform::database; fn f() { database::sql(QUERY) }"),
        ("store.rs", "use seckill_platform::database::sql; fn f() { sql(\"SELECT 1\") }"),
    ];
    assert_eq!(
        rules::sql_outside_the_store(&sample("seckill-order", &[], &files)),
        [
            "app.rs has `SELECT`",
            "jobs.rs has `.sql\"`",
            "ledger.rs has `seckill_platform::database::sql`"
        ]
    );
}

#[test]
fn a_grpc_client_in_http_is_found() {
    let files = [
        ("lib.rs", "mod backends; mod http;"),
        ("backends.rs", "pub use seckill_proto::orders_client::OrdersClient;"),
        ("http/mod.rs", "mod a; mod b; mod c; use seckill_proto::Order;"),
        ("http/a.rs", "fn f(_: tonic::Status) {}"),
        ("http/b.rs", "use crate::backends::OrdersClient;"),
        ("http/c.rs", "async fn f(app: App) { app.orders().get(request).await?.into_inner() }"),
    ];
    assert_eq!(
        rules::grpc_in_http(&sample("seckill-gateway", &[], &files)),
        [
            "http/a.rs has `tonic::Status`",
            "http/b.rs has `seckill_proto::orders_client::OrdersClient`",
            "http/c.rs has `.await?.into_inner()`"
        ]
    );
}

#[test]
fn io_clocks_and_proto_in_the_domain_are_found() {
    let check = |dependencies: &[&str], text| {
        rules::io_in_the_domain(&sample("seckill-domain", dependencies, &[("lib.rs", text)]))
    };
    assert_eq!(check(&["blake3"], "use std::time::Duration; fn f(now: i64) {}"), NOTHING);
    assert_eq!(check(&["tokio"], ""), ["imports tokio, which is not in PURE_CRATES"]);
    for (text, found) in [
        ("use std::{fmt, fs};", "std::fs"),
        ("use std::net::*;", "std::net"),
        ("fn f() { std::env::var(NAME) }", "std::env::var"),
        ("use std::time; fn f(_: time::Instant) {}", "std::time::Instant"),
        ("use std::time::SystemTime as Time;", "std::time::SystemTime"),
        ("fn f() { Utc::now() }", "Utc::now"),
        ("fn f(clock: Clock) { clock.now() }", "now()"),
        ("pub use seckill_proto::Order;", "seckill_proto::Order"),
    ] {
        assert_eq!(check(&[], text), [format!("lib.rs has `{found}`")]);
    }
}
