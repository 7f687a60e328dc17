//! Changes the binary or the data under a test's deployment.

use std::{env, ffi::OsStr, fs, path::PathBuf, process::Command};

use crate::harness::{App, Process, Setup, until};

pub fn released_binary() -> PathBuf {
    let path = env::var_os("SECKILL_TEST_RELEASED_BINARY");
    path.expect("this needs the release: run scripts/test-upgrade or scripts/record-release").into()
}

/// Starts another program in place of a process that has ended, with the same settings.
pub fn replace(process: &mut Process, program: impl AsRef<OsStr>) {
    assert!(!process.is_running());
    let mut command = Command::new(program);
    let variables = process.command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    command.args(process.command.get_args()).env_clear().envs(variables);
    *process = Process::spawn(command);
}

impl App {
    pub fn is_standalone(&self) -> bool {
        self.services[0].role == "standalone"
    }

    /// Kills every service, and leaves an empty folder or empty servers. The queues stay declared.
    pub async fn wipe(&mut self) {
        if self.is_standalone() {
            self.process("standalone").kill();
            let files = fs::read_dir(self.data_folder()).unwrap();
            return files.for_each(|file| fs::remove_file(file.unwrap().path()).unwrap());
        }
        for queue in ["kills", "events"] {
            let is_declared = async || self.servers().queues.inspect(queue).await.is_some();
            until("the queue is declared", is_declared).await;
        }
        self.services.iter_mut().for_each(|service| service.process.kill());
        let servers = self.servers();
        let name = servers.mysql.url.rsplit('/').next().unwrap();
        servers.mysql.run(format!("DROP DATABASE {name}; CREATE DATABASE {name}")).await;
        servers.redis.run::<()>(&["FLUSHALL"]).await;
    }

    pub async fn migrate_with(&self, program: impl AsRef<OsStr>) {
        let mut command = Command::new(program);
        command.args(["migrate", "--database-url", &self.servers().mysql.url]).env_clear();
        let (code, output) = Process::run(command).await;
        assert_eq!(code, 0, "{output}");
    }
}

impl Setup {
    /// A deployment of the last release, which has made its own schema and queues.
    pub async fn start_released(self) -> App {
        let (program, mut app) = (released_binary(), self.start().await);
        app.wipe().await;
        if !app.is_standalone() {
            app.servers().queues.delete(&["kills", "events", "dead"]).await;
            app.migrate_with(&program).await;
        }
        app.services.iter_mut().for_each(|service| replace(&mut service.process, &program));
        app.ready().await;
        app
    }
}
