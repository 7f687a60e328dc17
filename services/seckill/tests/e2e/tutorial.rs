//! Runs the commands of "Your first sale", and compares what they print with what the page shows.

use std::{fs, os::unix::fs::symlink, process::Command};

use tempfile::TempDir;

use crate::harness::{Process, free_port};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial.md");
const ADDRESS_ON_THE_PAGE: &str = "127.0.0.1:8080";
const END_OF_STEP: &str = "end-of-step";

/// An `sh` block, and the `text` block after it. A step without one must print nothing.
struct Step<'a> {
    commands: &'a str,
    output: &'a str,
}

#[tokio::test]
async fn the_commands_print_what_the_page_shows() {
    let address = format!("127.0.0.1:{}", free_port());
    let page = fs::read_to_string(PAGE).unwrap().replace(ADDRESS_ON_THE_PAGE, &address);
    let steps = steps(&page);
    let [build, start, rest @ ..] = &steps[..] else { panic!("the page has too few steps") };
    assert!(rest.iter().any(|step| step.output.contains("consistent")), "the audit is not shown");

    // The binary under test stands in for the one that this would build.
    assert_eq!(build.commands, "cargo build --release\n");
    let checkout = TempDir::new().unwrap();
    let release = checkout.path().join("target/release");
    fs::create_dir_all(&release).unwrap();
    symlink(env!("CARGO_BIN_EXE_seckill"), release.join("seckill")).unwrap();

    let terminal = |script: &str| {
        let mut bash = Command::new("bash");
        bash.args(["-euc", script]).current_dir(checkout.path()).env_clear();
        bash.env("PATH", std::env::var_os("PATH").unwrap()).env("SECKILL_HTTP_ADDR", &address);
        bash
    };
    let server = Process::spawn(terminal(&format!("exec {}", start.commands)));
    server.prints("INFO ready").await;
    // A slow machine may add warnings.
    let log = server.output();
    let log: Vec<_> = log.lines().filter(|line| !line.contains(" WARN ")).collect();
    assert_shown(start, &log.join("\n"));

    let script: Vec<_> = rest.iter().map(|step| step.commands).collect();
    let script = script.join(&format!("echo {END_OF_STEP}\n"));
    let (code, output) = Process::run(terminal(&script)).await;
    assert_eq!(code, 0, "{output}");
    let printed: Vec<_> = output.split(END_OF_STEP).collect();
    assert_eq!(printed.len(), rest.len(), "{output}");
    for (step, printed) in rest.iter().zip(printed) {
        assert_shown(step, printed);
    }
}

#[test]
fn only_ids_and_times_are_masked() {
    assert_eq!(
        masked(r#"{"id":"645886048378162338", "at":"2026-12-26T11:09:01.787Z","amount":1999}"#),
        masked(r#"{"id":"45886048378162338","at":"2031-01-02T03:04:05Z","amount":1999}"#),
    );
    assert_eq!(masked("a6e121c3-aa28-4f75-a389-0bb7fad192d5 2026-12-26 11:09:01"), "* * *");
    let figures = "paid 1 19.99 USD 2 of 2 15m";
    assert_eq!(masked(figures), figures);
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => steps.push(Step { commands, output: "" }),
            ("text", output) => steps.last_mut().unwrap().output = output,
            (language, _) => panic!("a block of {language:?} would not be checked"),
        }
    }
    steps
}

fn assert_shown(step: &Step, printed: &str) {
    assert_eq!(masked(printed), masked(step.output), "{}printed:\n{printed}", step.commands);
}

/// The words of a text, with `*` for each id, token, date or time.
fn masked(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || "\"(),".contains(letter));
    let varies = |word: &str| {
        word.len() >= 8
            && word.chars().all(|letter| letter.is_ascii_hexdigit() || "-:.TZ".contains(letter))
    };
    let words = words.filter(|word| !word.is_empty());
    words.map(|word| if varies(word) { "*" } else { word }).collect::<Vec<_>>().join(" ")
}
