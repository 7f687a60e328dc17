//! The commands.

use clap::{Parser, Subcommand};

use crate::{operator, roles};

/// A flash-sale system: it sells exactly the stock, once to each buyer.
///
/// Every setting is a flag and an environment variable; the flag wins.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the HTTP API, and take stock in Redis
    #[command(after_help = "Example:\n  seckill gateway --redis-url redis://localhost \
        --amqp-url amqp://localhost --order-url http://127.0.0.1:50051")]
    Gateway(roles::gateway::Args),

    /// Keep the catalog, accounts and orders in MySQL
    #[command(after_help = "Example:\n  seckill order --amqp-url amqp://localhost \
        --database-url mysql://seckill@localhost/seckill")]
    Order(roles::order::Args),

    /// Send mail for order events
    #[command(after_help = "Example:\n  seckill notification --amqp-url amqp://localhost \
        --database-url mysql://seckill@localhost/seckill \
        --smtp-url smtp://localhost:1025 --mail-from shop@example.com")]
    Notification(roles::notification::Args),

    /// Create or upgrade the MySQL schema
    #[command(
        after_help = "Example:\n  seckill migrate --database-url mysql://root@localhost/seckill"
    )]
    Migrate(roles::migrate::Args),

    /// Check that the books add up; exits with 1 if they do not
    #[command(after_help = "Example:\n  seckill audit 482113907154420377")]
    Audit(operator::audit::Args),

    /// Measure a deployment with a simulated crowd
    #[command(subcommand, after_help = "Example:\n  seckill loadtest rush")]
    Loadtest(operator::loadtest::Scenario),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Gateway(args) => roles::gateway::run(args).await,
            Self::Order(args) => roles::order::run(args).await,
            Self::Notification(args) => roles::notification::run(args).await,
            Self::Migrate(args) => roles::migrate::run(args).await,
            Self::Audit(args) => operator::audit::run(args).await,
            Self::Loadtest(scenario) => operator::loadtest::run(scenario).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::*;

    fn all_commands(command: &clap::Command) -> Vec<&clap::Command> {
        command.get_subcommands().flat_map(|sub| [vec![sub], all_commands(sub)].concat()).collect()
    }

    #[test]
    fn the_settings_reference_lists_exactly_the_variables_that_are_read() {
        let cli = Cli::command();
        let arguments = all_commands(&cli).into_iter().flat_map(clap::Command::get_arguments);
        let read: BTreeSet<&str> =
            arguments.filter_map(|argument| argument.get_env()?.to_str()).collect();

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
        let reference = std::fs::read_to_string(path).unwrap();
        let first_cells =
            reference.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
        let listed: BTreeSet<&str> =
            first_cells.filter(|name| name.starts_with("SECKILL_")).collect();
        assert_eq!(listed, read);
    }
}
