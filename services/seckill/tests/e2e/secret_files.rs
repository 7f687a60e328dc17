//! Secrets that come from files stay out of the environment and the command line.

#![cfg(target_os = "linux")]

use std::{fs, path::PathBuf, process::Command, thread};

use tempfile::TempDir;

use crate::harness::{Client, Process, free_port, seckill};

const TOKEN: &str = "a-token-that-only-a-file-has";
const MISSING: &str = "/dev/null/missing";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: &str) -> PathBuf {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// A standalone that has taken `TOKEN` from wherever `variables` lead it, and its port.
    async fn start(&self, variables: &[(&str, PathBuf)]) -> (Process, u16) {
        let port = free_port();
        let mut command = seckill(&["standalone", "--http-addr", &format!("127.0.0.1:{port}")]);
        command.env("SECKILL_DATA_DIR", self.path("data")).envs(variables.iter().cloned());
        let mut process = Process::spawn(command);
        process.listens_on(port).await;
        Client::new(port).with_token(TOKEN).get("/admin/sales").await.expect(200);
        (process, port)
    }
}

/// What other processes can read of it.
fn exposed(process: &Process) -> String {
    let read = |name| fs::read_to_string(format!("/proc/{}/{name}", process.id())).unwrap();
    let exposed = ["environ", "cmdline"].map(read).concat().replace('\0', "\n");
    assert!(exposed.contains("SECKILL_DATA_DIR=") && exposed.contains("--http-addr"), "{exposed}");
    exposed
}

#[tokio::test]
async fn a_secret_from_any_kind_of_file_is_not_exposed() {
    let folder = Folder::new();
    let own = folder.file("token", TOKEN);
    let listing = folder.file("listing.env", &format!("SECKILL_ADMIN_TOKEN={TOKEN}"));
    let naming = folder.file("naming.env", &format!("SECKILL_ADMIN_TOKEN_FILE={}", own.display()));
    for variable in [
        ("SECKILL_ADMIN_TOKEN_FILE", own),
        ("SECKILL_ENV_FILE", listing),
        ("SECKILL_ENV_FILE", naming),
    ] {
        let (process, _) = folder.start(&[variable]).await;
        let exposed = exposed(&process);
        assert!(!exposed.contains(TOKEN), "{exposed}");
    }
}

#[tokio::test]
async fn only_the_libraries_variables_are_exposed_from_a_file_or_a_pipe() {
    let folder = Folder::new();
    let settings = format!("SECKILL_ADMIN_TOKEN={TOKEN}\nOTEL_SERVICE_NAME=shop\nSECKILL_TYPO=1");
    let (file, pipe) = (folder.file("shop.env", &settings), folder.path("pipe"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let written = pipe.clone();
    thread::spawn(|| fs::write(written, settings).unwrap());

    for source in [file, pipe] {
        // A copy must need no folder to write to.
        let variables = [("SECKILL_ENV_FILE", source), ("TMPDIR", MISSING.into())];
        let (process, _) = folder.start(&variables).await;
        let exposed = exposed(&process);
        assert!(exposed.contains("OTEL_SERVICE_NAME=shop"), "{exposed}");
        assert!(!exposed.contains(TOKEN), "{exposed}");
        assert_eq!(process.output().matches("sets SECKILL_TYPO").count(), 1);
    }
}

#[tokio::test]
async fn a_file_that_a_command_does_not_need_does_not_stop_it() {
    let folder = Folder::new();
    let token = folder.file("token", TOKEN);
    let variables =
        [("SECKILL_ADMIN_TOKEN_FILE", token), ("SECKILL_DATABASE_URL_FILE", MISSING.into())];
    let (_process, port) = folder.start(&variables).await;

    let mut list = seckill(&["sale", "list", "--url", &Client::new(port).url]);
    list.envs(variables.clone());
    let (code, output) = Process::run(list).await;
    assert!(code == 0 && output.contains("There is no sale yet"), "{output}");

    let mut migrate = seckill(&["migrate"]);
    migrate.envs(variables);
    let (code, output) = Process::run(migrate).await;
    assert!(code == 1 && output.contains("SECKILL_DATABASE_URL_FILE: cannot read"), "{output}");
}

#[tokio::test]
async fn an_empty_variable_leaves_its_setting_to_the_file() {
    let folder = Folder::new();
    let settings = format!("SECKILL_ADMIN_TOKEN={TOKEN}\nSECKILL_MAX_BACKLOG=5");
    let empty = ["SECKILL_ADMIN_TOKEN", "SECKILL_MAX_BACKLOG"].map(|name| (name, PathBuf::new()));
    let file = [("SECKILL_ENV_FILE", folder.file("shop.env", &settings))];
    let (process, _) = folder.start(&[&empty[..], &file].concat()).await;
    assert!(!exposed(&process).contains(TOKEN));
}

#[tokio::test]
async fn help_and_mistakes_show_nothing_from_a_file() {
    let folder = Folder::new();
    let settings =
        format!("SECKILL_SECRET={TOKEN}\nSECKILL_JWKS_URL={TOKEN}\nSECKILL_MAX_BACKLOG=5");
    let file = folder.file("shop.env", &settings);
    for (flag, expected_code, expected) in [
        ("--help", 0, "[env: SECKILL_SECRET]"),
        ("--no-such-flag", 2, "unexpected argument"),
        ("--log-level=warn", 1, "SECKILL_SECRET: it has 28 bytes"),
    ] {
        let command = seckill(&["gateway", "--env-file", file.to_str().unwrap(), flag]);
        let (code, output) = Process::run(command).await;
        assert!(code == expected_code && output.contains(expected), "{output}");
        assert!(!output.contains(TOKEN), "{output}");
    }
}
