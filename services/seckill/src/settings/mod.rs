//! Settings that several commands share. clap only collects them as text: its own errors come one
//! at a time and repeat the value, which may be a secret.

mod check;
pub mod env_file;
mod limits;
mod pages;
pub mod secret_files;
mod services;

pub use check::{Check, given, url_with};
use clap::{Args, ValueEnum};
use seckill_platform::{
    amqp::Broker,
    grpc::{Identity, RpcChannel},
    hosts,
    secret::Secret,
    telemetry::{LogFormat, Telemetry},
};
pub use services::{GatewayArgs, NotificationArgs, ShopArgs};

pub const WEB: &[&str] = &["http", "https"];

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// How lines are written to standard error
    #[arg(long, env = "SECKILL_LOG_FORMAT", default_value = "text")]
    log_format: Format,

    /// error, warn, info or debug [default: info; warn for the demo]
    #[arg(long, env = "SECKILL_LOG_LEVEL")]
    log_level: Option<tracing::Level>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogArgs {
    pub fn start(
        &self,
        role: &'static str,
        default_level: tracing::Level,
    ) -> anyhow::Result<Telemetry> {
        let format = match self.log_format {
            Format::Text => LogFormat::Text,
            Format::Json => LogFormat::Json,
        };
        Telemetry::start(role, format, self.log_level.unwrap_or(default_level))
    }
}

#[derive(Args)]
pub struct SecretArgs {
    /// 32 bytes or more, the same for all services
    #[arg(long, env = "SECKILL_SECRET", hide_env_values = true)]
    pub secret: Option<String>,
    /// Accepted too, while that secret is being replaced
    #[arg(long, env = "SECKILL_PREVIOUS_SECRET", hide_env_values = true)]
    previous_secret: Option<String>,
}

impl SecretArgs {
    pub fn check(&self, check: &mut Check) -> Option<Secret> {
        let secret: Option<Secret> =
            check.required("SECKILL_SECRET", &self.secret, |text| Ok(text.parse()?));
        let previous = check
            .optional("SECKILL_PREVIOUS_SECRET", &self.previous_secret, |text| Ok(text.parse()?));
        Some(secret?.or_previous(previous))
    }
}

#[derive(Args)]
pub struct BrokerArgs {
    /// RabbitMQ: amqp://user:password@host:port/vhost, or amqps://; hosts may be listed with commas
    #[arg(long, env = "SECKILL_AMQP_URL", hide_env_values = true)]
    amqp_url: Option<String>,

    /// What the names of queues and exchanges start with
    #[arg(long, env = "SECKILL_QUEUE_PREFIX", default_value = "seckill")]
    queue_prefix: String,
}

impl BrokerArgs {
    pub fn check(&self, check: &mut Check) -> Option<Broker> {
        check.required("SECKILL_AMQP_URL", &self.amqp_url, |url| {
            Broker::new(url, &self.queue_prefix)
        })
    }
}

#[derive(Args)]
pub struct DatabaseArgs {
    /// MySQL: mysql://user:password@host:port/database; of several hosts, the one that takes writes
    #[arg(long, env = "SECKILL_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

impl DatabaseArgs {
    pub fn check(&self, check: &mut Check) -> Option<String> {
        check.required("SECKILL_DATABASE_URL", &self.database_url, mysql_url)
    }
}

pub fn mysql_url(text: &str) -> anyhow::Result<String> {
    for url in hosts::one_url_each(text) {
        anyhow::ensure!(url_with(&["mysql"], &url)?.path().len() > 1, "it names no database");
    }
    Ok(text.to_owned())
}

#[derive(Args)]
pub struct GrpcTlsArgs {
    /// A certificate chain in PEM, with which gRPC is served over TLS
    #[arg(long, env = "SECKILL_GRPC_CERT_FILE")]
    grpc_cert_file: Option<String>,
    /// Its key, in PEM
    #[arg(long, env = "SECKILL_GRPC_KEY_FILE")]
    grpc_key_file: Option<String>,
}

impl GrpcTlsArgs {
    pub fn check(&self, check: &mut Check) -> Option<Identity> {
        given(&self.grpc_cert_file).or(given(&self.grpc_key_file))?;
        let read = |path: &str| Ok(std::fs::read(path)?);
        let certificate = check.required("SECKILL_GRPC_CERT_FILE", &self.grpc_cert_file, read);
        let key = check.required("SECKILL_GRPC_KEY_FILE", &self.grpc_key_file, read);
        Some(Identity::from_pem(certificate?, key?))
    }
}

#[derive(Args)]
pub struct OrderUrlArgs {
    /// The order service
    #[arg(long, env = "SECKILL_ORDER_URL", default_value = "http://127.0.0.1:50051")]
    order_url: Option<String>,
}

impl OrderUrlArgs {
    pub fn check(&self, check: &mut Check, secret: Option<&Secret>) -> Option<RpcChannel> {
        check.required("SECKILL_ORDER_URL", &self.order_url, |url| link_to(url, secret)).flatten()
    }
}

/// `None` if the secret is missing, which is reported by itself.
pub fn link_to(url: &str, secret: Option<&Secret>) -> anyhow::Result<Option<RpcChannel>> {
    for url in hosts::one_url_each(url) {
        url_with(WEB, &url)?;
    }
    secret.map(|secret| RpcChannel::remote(url, secret)).transpose()
}
