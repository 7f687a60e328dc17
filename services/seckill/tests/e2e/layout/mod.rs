//! Holds the layers apart. `rules.rs` says what is forbidden, and `samples.rs` shows each rule fail.

mod graph;
mod rules;
mod samples;
mod source;

use std::{fs, path::Path, process::Command, sync::LazyLock};

use serde_json::Value;

use self::{graph::Crate, rules::Rule};

static WORKSPACE: LazyLock<Vec<Crate>> = LazyLock::new(|| {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().iter().map(read_crate).collect()
});

fn read_crate(package: &Value) -> Crate {
    let sources = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
    let dependencies = package["dependencies"].as_array().unwrap().iter();
    // Those for tests and build scripts have a kind.
    let dependencies = dependencies.filter(|dependency| dependency["kind"].is_null());
    let names = dependencies.map(|dependency| dependency["name"].as_str().unwrap().to_owned());
    let read_file = |file: &str| fs::read_to_string(sources.join(file)).ok();
    Crate::read(package["name"].as_str().unwrap(), names.collect(), &read_file)
}

#[track_caller]
fn assert_holds(rule: Rule) {
    let breaches = WORKSPACE.iter().flat_map(|package| {
        rule(package).into_iter().map(|breach| format!("{}: {breach}\n", package.name))
    });
    let breaches: String = breaches.collect();
    assert!(breaches.is_empty(), "\n{breaches}");
}

#[test]
fn no_crate_has_a_circle_among_its_files() {
    assert_holds(rules::circles);
}

#[test]
fn crates_import_only_those_below_them() {
    assert_holds(rules::arrows_between_crates);
}

#[test]
fn the_layers_of_a_service_use_only_those_below_them() {
    assert_holds(rules::arrows_between_layers);
}

#[test]
fn the_order_service_has_all_its_sql_in_the_store() {
    assert_holds(rules::sql_outside_the_store);
}

#[test]
fn the_gateways_http_calls_no_grpc_client() {
    assert_holds(rules::grpc_in_http);
}

#[test]
fn the_domain_has_no_io_no_clock_and_no_proto() {
    assert_holds(rules::io_in_the_domain);
}

/// A rule about a crate that has been renamed would hold for ever.
#[test]
fn the_crates_that_the_rules_name_exist() {
    for name in ["seckill-domain", "seckill-gateway", "seckill-order"] {
        let package = WORKSPACE.iter().find(|package| package.name == name).expect(name);
        assert!(package.uses().values().any(|used| !used.is_empty()), "{name}");
    }
}
