//! A MySQL or a RabbitMQ that one test has to itself, and may kill.

use std::process::Stdio;

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
};

use super::{free_ports, servers::required};

pub struct OwnServer {
    pub url: String,
    command: Command,
    /// `scripts/test-server`, which kills the server when its input ends.
    keeper: Option<Child>,
    _folder: TempDir,
}

impl OwnServer {
    pub async fn mysql() -> Self {
        Self::start("mysql", "SECKILL_TEST_MYSQL_SERVER", "mysql", "").await
    }

    pub async fn rabbitmq() -> Self {
        Self::start("rabbitmq", "SECKILL_TEST_RABBITMQ_SERVER", "amqp", "/%2f").await
    }

    async fn start(kind: &str, program: &str, scheme: &str, path: &str) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_ports(3));
        let password = format!("{:x}", rand::random::<u64>());
        let mut command =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/test-server"));
        command
            .args([kind, &required(program)])
            .arg(folder.path())
            .args([&port.to_string(), &password]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let url = format!("{scheme}://seckill:{password}@127.0.0.1:{port}{path}");
        let mut server = Self { url, command, keeper: None, _folder: folder };
        server.start_again().await;
        server
    }

    pub async fn start_again(&mut self) {
        self.keeper = Some(self.command.spawn().unwrap());
        self.ready().await;
    }

    async fn ready(&mut self) {
        let (keeper, mut line) = (self.keeper.as_mut().unwrap(), String::new());
        BufReader::new(keeper.stdout.as_mut().unwrap()).read_line(&mut line).await.unwrap();
        if line != "ready\n" {
            let output = self.keeper.take().unwrap().wait_with_output().await.unwrap();
            panic!("{}", String::from_utf8_lossy(&output.stderr));
        }
    }

    pub async fn kill(&mut self) {
        self.keeper.take().unwrap().wait().await.unwrap();
    }

    pub async fn rabbitmqctl(&mut self, command: &str) {
        let input = self.keeper.as_mut().unwrap().stdin.as_mut().unwrap();
        input.write_all(format!("{command}\n").as_bytes()).await.unwrap();
        self.ready().await;
    }
}

impl Drop for OwnServer {
    /// The server must be gone before its folder is removed.
    fn drop(&mut self) {
        let Some(mut keeper) = self.keeper.take() else { return };
        drop(keeper.stdin.take());
        while let Ok(None) = keeper.try_wait() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
}
