use std::{
    collections::VecDeque,
    fs::{self, File},
    net::{TcpListener, UdpSocket},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use tempfile::NamedTempFile;

use super::{after_work, until};

pub fn free_port() -> u16 {
    free_ports(1)
}

/// The first of so many in a row. They are below the ports that the kernel hands out, so that a
/// restarted service finds its port free.
pub fn free_ports(count: u16) -> u16 {
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| rand::random_range(0..12_000).into());
    let candidates = std::iter::repeat_with(|| {
        20_000 + (NEXT.fetch_add(count.into(), Ordering::Relaxed) % 12_000) as u16
    });
    let is_free = |port| TcpListener::bind(("127.0.0.1", port)).is_ok() && claim(port);
    candidates.take(12_000).find(|first| (*first..first + count).all(is_free)).unwrap()
}

/// Keeps a second run of the suite off a port while its server is down, by holding its UDP twin.
fn claim(port: u16) -> bool {
    static RECENT: Mutex<VecDeque<UdpSocket>> = Mutex::new(VecDeque::new());
    let Ok(twin) = UdpSocket::bind(("127.0.0.1", port)) else { return false };
    let mut recent = RECENT.lock().unwrap();
    recent.push_front(twin);
    recent.truncate(300);
    true
}

/// The binary, with none of the developer's settings.
pub fn seckill(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seckill"));
    command.args(arguments).env_clear();
    command
}

/// `script` follows the repository's root.
pub fn python(script: &str) -> Command {
    let mut command = Command::new(super::servers::required("SECKILL_TEST_PYTHON"));
    command.arg(format!("{}/../../{script}", env!("CARGO_MANIFEST_DIR"))).env_clear();
    command.envs([("PYTHONUNBUFFERED", "1"), ("PYTHONDONTWRITEBYTECODE", "1"), ("no_proxy", "*")]);
    command
}

fn ps(column: &str, process_id: u32) -> String {
    let arguments = ["-o", &format!("{column}="), "-p", &process_id.to_string()];
    let output = Command::new("ps").args(arguments).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Killed when dropped. Its output is shown if the test has failed.
pub struct Process {
    pub command: Command,
    child: Child,
    output: NamedTempFile,
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let append = || File::options().append(true).open(output.path()).unwrap();
        let child = command.stdin(Stdio::null()).stdout(append()).stderr(append()).spawn().unwrap();
        Self { command, child, output }
    }

    /// Runs to the end, and gives the exit code and all that was printed.
    pub async fn run(command: Command) -> (i32, String) {
        let mut process = Self::spawn(command);
        (process.exited().await.code().unwrap(), process.output())
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    pub async fn prints(&self, text: &str) {
        until(&format!("{text:?} is printed"), async || self.output().contains(text)).await;
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub async fn exited(&mut self) -> ExitStatus {
        let id = self.child.id();
        let cpu_time = async || ps("time", id);
        after_work("the process exits", cpu_time, async || self.child.try_wait().unwrap()).await
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn resident_kib(&self) -> u64 {
        ps("rss", self.child.id()).parse().unwrap()
    }

    pub async fn stop(&mut self) {
        self.signal("TERM");
        assert!(self.exited().await.success(), "it did not stop cleanly");
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }

    pub fn start_again(&mut self) {
        assert!(!self.is_running());
        self.child = self.command.spawn().unwrap();
    }

    pub async fn listens_on(&mut self, port: u16) {
        until("it listens", async || {
            assert!(self.is_running(), "it exited");
            tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok()
        })
        .await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let output = self.output();
            let lines: Vec<_> = output.lines().collect();
            let name = self.command.get_args().next().unwrap_or_default().display();
            eprintln!("--- {name}\n{}", lines[lines.len().saturating_sub(15)..].join("\n"));
        }
    }
}
