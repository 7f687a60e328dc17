//! A whole deployment of real processes, private to one test.

use std::{path::Path, process::Command};

use seckill_platform::{
    database::{Database, Sql},
    grpc::Link,
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::{
    Client, Mailbox, PrivateDatabase, Process, Proxy, Queues, free_port, seckill,
    servers::PrivateRedis, until,
};

pub const SECRET: &str = "the-secret-that-the-test-services-share";
pub const ADMIN_TOKEN: &str = "the-test-operators-token";
pub const JWT_SECRET: &str = "the-key-of-the-test-shops-tokens";

pub struct Setup {
    standalone: bool,
    pairs: usize,
    proxied: bool,
    mailbox: Option<Mailbox>,
    /// By role; the empty role is all of them.
    variables: Vec<(&'static str, String, String)>,
}

pub struct Service {
    pub role: &'static str,
    pub process: Process,
    pub ops: Client,
    /// HTTP for a gateway, otherwise gRPC.
    pub port: u16,
}

pub struct Servers {
    pub redis: PrivateRedis,
    pub mysql: PrivateDatabase,
    pub queues: Queues,
    proxies: Option<Proxies>,
}

pub struct Proxies {
    pub mysql: Proxy,
    pub rabbitmq: Proxy,
}

pub struct App {
    pub services: Vec<Service>,
    pub gateways: Vec<Client>,
    pub admin: Client,
    pub mailbox: Mailbox,
    /// Opened only when a test asks, so that a killed standalone has to recover its file alone.
    database: OnceCell<Database>,
    storage: Storage,
}

enum Storage {
    Servers(Box<Servers>),
    Folder(TempDir),
}

fn plays(service: &str, role: &str) -> bool {
    service == role || service == "standalone"
}

impl Setup {
    pub fn servers() -> Self {
        Self { standalone: false, pairs: 1, proxied: false, mailbox: None, variables: Vec::new() }
    }

    pub fn standalone() -> Self {
        Self { standalone: true, ..Self::servers() }
    }

    /// On the servers: two gateways, each with its own order service, and two notification services.
    pub fn two_of_each(self) -> Self {
        Self { pairs: 2, ..self }
    }

    pub fn proxied(self) -> Self {
        Self { proxied: true, ..self }
    }

    pub fn mailbox(self, mailbox: Mailbox) -> Self {
        Self { mailbox: Some(mailbox), ..self }
    }

    pub fn env(self, name: &str, value: &str) -> Self {
        self.env_of("", name, value)
    }

    pub fn env_of(mut self, role: &'static str, name: &str, value: &str) -> Self {
        self.variables.push((role, name.to_owned(), value.to_owned()));
        self
    }

    pub async fn start(mut self) -> App {
        let mailbox = match self.mailbox.take() {
            Some(mailbox) => mailbox,
            None => Mailbox::start(&[]).await,
        };
        let (services, storage) = if self.standalone {
            self.spawn_standalone(&mailbox)
        } else {
            self.spawn_on_servers(&mailbox).await
        };
        let gateways = services.iter().filter(|service| plays(service.role, "gateway"));
        let gateways: Vec<Client> = gateways.map(|gateway| Client::new(gateway.port)).collect();
        let admin = gateways[0].with_token(ADMIN_TOKEN);
        let mut app =
            App { services, gateways, admin, mailbox, database: OnceCell::new(), storage };
        app.ready().await;
        app
    }

    fn spawn_standalone(&self, mailbox: &Mailbox) -> (Vec<Service>, Storage) {
        let (folder, mut command) = (TempDir::new().unwrap(), seckill(&["standalone"]));
        command.env("SECKILL_DATA_DIR", folder.path());
        (vec![self.service("standalone", free_port(), command, mailbox)], Storage::Folder(folder))
    }

    async fn spawn_on_servers(&self, mailbox: &Mailbox) -> (Vec<Service>, Storage) {
        let (redis, mysql) = tokio::join!(PrivateRedis::start(), PrivateDatabase::migrated());
        let mut servers = Servers { redis, mysql, queues: Queues::new(), proxies: None };
        if self.proxied {
            let (mysql, rabbitmq) =
                (Proxy::to(&servers.mysql.url).await, Proxy::to(&servers.queues.url).await);
            servers.proxies = Some(Proxies { mysql, rabbitmq });
        }

        let mut services = Vec::new();
        for _ in 0..self.pairs {
            let (order_port, notification_port) = (free_port(), free_port());
            for (role, port) in [
                ("order", order_port),
                ("notification", notification_port),
                ("gateway", free_port()),
            ] {
                let mut command = seckill(&[role]);
                servers.configure(&mut command);
                command.env("SECKILL_ORDER_URL", format!("http://127.0.0.1:{order_port}"));
                command.env(
                    "SECKILL_NOTIFICATION_URL",
                    format!("http://127.0.0.1:{notification_port}"),
                );
                services.push(self.service(role, port, command, mailbox));
            }
        }
        (services, Storage::Servers(Box::new(servers)))
    }

    fn service(
        &self,
        role: &'static str,
        port: u16,
        mut command: Command,
        mailbox: &Mailbox,
    ) -> Service {
        let (address, ops_port) = (format!("127.0.0.1:{port}"), free_port());
        command.envs([
            ("SECKILL_SECRET", SECRET),
            ("SECKILL_ADMIN_TOKEN", ADMIN_TOKEN),
            ("SECKILL_BUYER_JWT_SECRET", JWT_SECRET),
            ("SECKILL_PAYMENT_SECRET", super::PAYMENT_SECRET),
            ("SECKILL_HTTP_ADDR", &address),
            ("SECKILL_GRPC_ADDR", &address),
            ("SECKILL_OPS_ADDR", &format!("127.0.0.1:{ops_port}")),
            ("SECKILL_SMTP_URL", &mailbox.url()),
            ("SECKILL_MAIL_FROM", "Test Shop <shop@example.com>"),
        ]);
        for (_, name, value) in
            self.variables.iter().filter(|(of, ..)| of.is_empty() || plays(role, of))
        {
            command.env(name, value);
        }
        Service { role, process: Process::spawn(command), ops: Client::new(ops_port), port }
    }
}

impl Servers {
    fn configure(&self, command: &mut Command) {
        let (mysql, rabbitmq) = match &self.proxies {
            Some(proxies) => (&proxies.mysql.url, &proxies.rabbitmq.url),
            None => (&self.mysql.url, &self.queues.url),
        };
        command.envs([
            ("SECKILL_REDIS_URL", &self.redis.url),
            ("SECKILL_DATABASE_URL", mysql),
            ("SECKILL_AMQP_URL", rabbitmq),
            ("SECKILL_QUEUE_PREFIX", &self.queues.prefix),
        ]);
    }

    pub fn proxies(&self) -> &Proxies {
        self.proxies.as_ref().unwrap()
    }
}

impl Service {
    pub async fn ready(&mut self) {
        until(&format!("the {} service is ready", self.role), async || {
            assert!(self.process.is_running(), "the {} service exited", self.role);
            let reply = Client::try_send(self.ops.request(reqwest::Method::GET, "//readyz")).await;
            reply.is_ok_and(|reply| reply.status == 200)
        })
        .await;
    }

    /// `name` follows `seckill_`, labels included. A series that is not there yet is 0.
    pub async fn metric(&self, name: &str) -> f64 {
        let text = self.ops.get("//metrics").await.text;
        let prefix = format!("seckill_{name} ");
        text.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok()).unwrap_or(0.0)
    }
}

impl App {
    pub async fn ready(&mut self) {
        for service in &mut self.services {
            service.ready().await;
        }
    }

    pub fn servers(&self) -> &Servers {
        let Storage::Servers(servers) = &self.storage else { panic!("it is standalone") };
        servers
    }

    pub fn servers_mut(&mut self) -> &mut Servers {
        let Storage::Servers(servers) = &mut self.storage else { panic!("it is standalone") };
        servers
    }

    pub fn data_folder(&self) -> &Path {
        let Storage::Folder(folder) = &self.storage else { panic!("it is not standalone") };
        folder.path()
    }

    pub async fn database(&self) -> &Database {
        let open = async || match &self.storage {
            Storage::Servers(servers) => servers.mysql.open().await,
            Storage::Folder(folder) => {
                Database::sqlite(&folder.path().join("seckill.db")).await.unwrap()
            }
        };
        self.database.get_or_init(open).await
    }

    pub fn service(&self, role: &str) -> &Service {
        self.services.iter().find(|service| plays(service.role, role)).unwrap()
    }

    pub fn process(&mut self, role: &str) -> &mut Process {
        &mut self.services.iter_mut().find(|service| plays(service.role, role)).unwrap().process
    }

    pub async fn restart_all(&mut self) {
        for service in self.services.iter_mut().rev() {
            service.process.stop().await;
        }
        self.services.iter_mut().for_each(|service| service.process.start_again());
        self.ready().await;
    }

    /// Counts round the gateways.
    pub fn gateway(&self, number: usize) -> &Client {
        &self.gateways[number % self.gateways.len()]
    }

    pub fn order_link(&self, secret: &str) -> Link {
        let url = format!("http://127.0.0.1:{}", self.service("order").port);
        Link::remote(&url, &secret.parse().unwrap()).unwrap().with_deadline(super::PATIENCE)
    }

    /// Runs a command of the operators' against the first gateway.
    pub async fn cli(&self, arguments: &[&str]) -> (i32, String) {
        let mut command = seckill(arguments);
        command.envs([
            ("SECKILL_URL", &*self.admin.url),
            ("SECKILL_ADMIN_TOKEN", ADMIN_TOKEN),
            ("SECKILL_BUYER_JWT_SECRET", JWT_SECRET),
        ]);
        Process::run(command).await
    }

    pub async fn cli_json(&self, arguments: &[&str]) -> Value {
        let (code, output) = self.cli(&[arguments, &["--json"]].concat()).await;
        assert_eq!(code, 0, "{output}");
        serde_json::from_str(&output).unwrap()
    }

    /// The query's one column is called `n`.
    pub async fn count(&self, query: Sql) -> i64 {
        self.database()
            .await
            .read()
            .await
            .unwrap()
            .fetch_one(query)
            .await
            .unwrap()
            .get("n")
            .unwrap()
    }

    pub async fn execute(&self, statement: Sql) {
        let mut transaction = self.database().await.transaction().await.unwrap();
        transaction.execute(statement).await.unwrap();
        transaction.commit().await.unwrap();
    }
}
