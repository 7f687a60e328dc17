use clap::{Args, ValueEnum};
use seckill_platform::telemetry::{LogFormat, Telemetry};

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
