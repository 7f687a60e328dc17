//! The commands.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use seckill_cli::output;

use crate::{
    client::Client, doctor, loadtest, probe, raffle, roles, settings::env_file, standalone,
};

/// A flash-sale system: it sells exactly the stock, once to each buyer.
///
/// Every setting is a flag and an environment variable; the flag wins.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Example:\n  seckill demo")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// A file of NAME=value lines; flags and variables that are set win over it
    #[arg(long, global = true, env = env_file::VARIABLE, value_name = "FILE", display_order = 100)]
    env_file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Try it out: sample sales and a buyer, with nothing to set up
    #[command(after_help = "Examples:\n  seckill demo\n  seckill demo --crowd 10000")]
    Demo(standalone::demo::Args),

    /// Run everything in one process, on one folder and with no server
    #[command(
        after_help = "Example:\n  seckill standalone --data-dir /var/lib/seckill --env-file shop.env"
    )]
    Standalone(standalone::serve::Args),

    /// Copy a standalone's data folder, also while it runs
    #[command(after_help = "Example:\n  seckill backup backups/monday --data-dir /var/lib/seckill")]
    Backup(standalone::backup::Args),

    /// Serve the HTTP API, and take stock in Redis
    #[command(after_help = "Example:\n  seckill gateway --redis-url redis://localhost \
        --amqp-url amqp://localhost --order-url http://127.0.0.1:50051")]
    Gateway(roles::gateway::Args),

    /// Keep the catalog, accounts and orders in MySQL
    #[command(after_help = "Example:\n  seckill order --amqp-url amqp://localhost \
        --database-url mysql://seckill@localhost/seckill")]
    Order(roles::order::Args),

    /// Send mail and webhooks for order events
    #[command(after_help = "Example:\n  seckill notification --amqp-url amqp://localhost \
        --database-url mysql://seckill@localhost/seckill \
        --smtp-url smtp://localhost:1025 --mail-from shop@example.com")]
    Notification(roles::notification::Args),

    /// Create or upgrade the MySQL schema
    #[command(
        after_help = "Example:\n  seckill migrate --database-url mysql://root@localhost/seckill"
    )]
    Migrate(roles::migrate::Args),

    /// Create, look at and change sales
    #[command(
        after_help = "Example:\n  seckill sale create --name Keyboard --price 19.99 --stock 100"
    )]
    Sale(Client<seckill_cli::Sale>),

    /// Set the shop's name, look and imprint
    #[command(after_help = "Example:\n  seckill shop set name=Northlight")]
    Shop(Client<seckill_cli::Shop>),
    /// Find and change orders
    #[command(after_help = "Example:\n  seckill orders list ann@example.com")]
    Orders(Client<seckill_cli::Orders>),

    /// Report on the money, and compare it with the providers' books
    #[command(after_help = "Example:\n  seckill payments reconcile")]
    Payments(Client<seckill_cli::Payments>),
    /// Group sales, and change them together
    #[command(after_help = "Example:\n  seckill campaign list")]
    Campaign(Client<seckill_cli::Campaign>),
    /// Upload and see a sale's invitation list, block list and codes
    #[command(after_help = "Example:\n  seckill lists add 482113907154420377 invited guests.csv")]
    Lists(Client<seckill_cli::Lists>),

    /// Check and redeem the codes of coupons and tickets
    #[command(after_help = "Example:\n  seckill codes redeem 7QJ4-M2XD-90KB-TZ5E")]
    Codes(Client<seckill_cli::Codes>),

    /// Check a raffle's draw from its public data; needs no token
    #[command(
        subcommand,
        after_help = "Example:\n  seckill raffle verify 482113907154420377 --url https://sale.example.com"
    )]
    Raffle(raffle::Verb),

    /// See mails and webhooks, and send them again
    #[command(after_help = "Example:\n  seckill deliveries list --state failed")]
    Deliveries(Client<seckill_cli::Deliveries>),

    /// See the messages that could not be read, and discard them
    #[command(after_help = "Example:\n  seckill dead-letters list")]
    DeadLetters(Client<seckill_cli::DeadLetters>),
    /// Name the operators, and give each a role and a token
    #[command(after_help = "Example:\n  seckill operators list")]
    Operators(Client<seckill_cli::Operators>),
    /// Show what operators did
    #[command(after_help = "Example:\n  seckill log --sale 482113907154420377")]
    Log(Client<seckill_cli::Log>),

    /// Find a sale's buyers who may be one person, and cancel and block them
    #[command(after_help = "Example:\n  seckill look-alikes list 482113907154420377")]
    LookAlikes(Client<seckill_cli::LookAlikes>),

    /// Show when, from where and how a buyer has signed in
    #[command(after_help = "Example:\n  seckill sign-ins --email ann@example.com")]
    SignIns(Client<seckill_cli::SignIns>),

    /// Erase a buyer's personal data for good; the books stay whole
    #[command(after_help = "Example:\n  seckill erase --email ann@example.com")]
    Erase(Client<seckill_cli::Erase>),

    /// Check that the books add up; exits with 1 if they do not
    #[command(after_help = "Example:\n  seckill audit 482113907154420377")]
    Audit(Client<seckill_cli::Audit>),

    /// Check the servers for what would break the guarantees; exits with 1 if something would
    #[command(after_help = "Example:\n  seckill doctor --env-file shop.env")]
    Doctor(doctor::Args),
    /// Exit with 0 if a service on this machine is ready
    #[command(after_help = "Example:\n  seckill probe --ops-addr 127.0.0.1:9082")]
    Probe(probe::Args),
    /// Measure a deployment with a simulated crowd
    #[command(subcommand, after_help = "Example:\n  seckill loadtest rush")]
    Loadtest(loadtest::Verb),

    /// Print a script that completes seckill's commands in a shell
    #[command(after_help = "Example:\n  source <(seckill completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Demo(args) => standalone::demo::run(args).await,
            Self::Standalone(args) => standalone::serve::run(args).await,
            Self::Backup(args) => standalone::backup::run(args).await,
            Self::Gateway(args) => roles::gateway::run(args).await,
            Self::Order(args) => roles::order::run(args).await,
            Self::Notification(args) => roles::notification::run(args).await,
            Self::Migrate(args) => roles::migrate::run(args).await,
            Self::Sale(args) => args.run().await,
            Self::Shop(args) => args.run().await,
            Self::Orders(args) => args.run().await,
            Self::Payments(args) => args.run().await,
            Self::Campaign(args) => args.run().await,
            Self::Lists(args) => args.run().await,
            Self::Codes(args) => args.run().await,
            Self::Raffle(verb) => raffle::run(verb).await,
            Self::Deliveries(args) => args.run().await,
            Self::DeadLetters(args) => args.run().await,
            Self::Doctor(args) => doctor::run(args).await,
            Self::Operators(args) => args.run().await,
            Self::Probe(args) => probe::run(args).await,
            Self::Log(args) => args.run().await,
            Self::LookAlikes(args) => args.run().await,
            Self::SignIns(args) => args.run().await,
            Self::Erase(args) => args.run().await,
            Self::Audit(args) => args.run().await,
            Self::Loadtest(verb) => loadtest::run(verb).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "seckill", &mut script);
                output::print(String::from_utf8_lossy(&script))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::settings::parse::variable_names;

    fn with_subcommands(command: &clap::Command) -> Vec<&clap::Command> {
        [command].into_iter().chain(command.get_subcommands().flat_map(with_subcommands)).collect()
    }

    /// Splits at spaces outside double quotes.
    fn words(line: &str) -> Vec<&str> {
        let parts = line.split('"').enumerate();
        parts
            .flat_map(
                |(index, part)| {
                    if index % 2 == 0 { part.split_whitespace().collect() } else { vec![part] }
                },
            )
            .collect()
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        let cli = Cli::command();
        for command in with_subcommands(&cli) {
            let help = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default()
                .replace("\\\n", "");
            let examples: Vec<_> = help
                .lines()
                .filter_map(|line| line.find("seckill ").map(|at| &line[at..]))
                .collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                assert!(example.contains(command.get_name()), "{example}");
                if let Err(error) = Cli::try_parse_from(words(example.trim_end_matches(')'))) {
                    panic!("{example}: {error}");
                }
            }
        }
    }

    /// The first pass over the command line has no variables, and the second gets a file's values
    /// as flags at the end of the line.
    #[test]
    fn every_setting_can_come_from_a_file() {
        let cli = Cli::command();
        for command in with_subcommands(&cli) {
            for setting in command.get_arguments().filter(|each| each.get_env().is_some()) {
                let is_flag = setting.get_long().is_some() && setting.get_action().takes_values();
                let fits_at_the_end = setting.is_global_set() || !command.has_subcommands();
                let is_optional = !setting.is_required_set();
                assert!(is_flag && fits_at_the_end && is_optional, "{}", setting.get_id());
            }
        }
    }

    #[test]
    fn the_settings_reference_lists_exactly_the_variables_that_are_read() {
        let variables = variable_names(&Cli::command());
        let read: BTreeSet<&str> = variables.iter().map(String::as_str).collect();

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/settings.md");
        let reference = std::fs::read_to_string(path).unwrap();
        let first_cells =
            reference.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
        let listed: BTreeSet<&str> =
            first_cells.filter(|name| name.starts_with("SECKILL_")).collect();
        assert_eq!(listed, read);
    }
}
