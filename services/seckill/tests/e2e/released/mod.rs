//! Today's binary against what the last release left behind.
//!
//! The release itself wrote everything in `fixtures`. `scripts/record-release` has it do so again.

pub mod assets;
mod data;
mod dump;
mod interface;
mod record;
mod shop;
pub mod swap;

use std::{
    fs,
    path::{Path, PathBuf},
};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/e2e/released/fixtures").join(name)
}

fn read_fixture(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}
