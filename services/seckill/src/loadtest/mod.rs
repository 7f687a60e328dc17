//! `seckill loadtest`.

mod experiments;
mod rehearsals;
mod scenarios;

pub use scenarios::print_report;
use seckill_loadtest::{Scenario, Sequel};

use crate::client::ApiArgs;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// As many units as buyers; counts the orders committed
    #[command(after_help = "Example:\n  seckill loadtest rush --buyers 200000 --html rush.html")]
    Rush(scenarios::Args),
    /// Each order from its pass to its payment and its last webhook and mail, which this command takes
    #[command(
        after_help = "Example:\n  seckill loadtest life --buyers 50000 --mail --webhook-delay-ms 200"
    )]
    Life {
        #[command(flatten)]
        args: scenarios::Args,
        #[command(flatten)]
        stand_ins: rehearsals::StandInArgs,
    },
    /// Everybody has an order, and the checkout reports its payment; counts the payments
    #[command(after_help = "Example:\n  seckill loadtest callbacks --buyers 100000")]
    Callbacks(scenarios::Args),
    /// A hundred buyers or more for each unit; counts the refusals
    #[command(
        after_help = "Example:\n  seckill loadtest stampede --buyers 500000 --stock 100 --against-bare"
    )]
    Stampede(scenarios::Args),
    /// Each buyer has a connection, and fetches a pass and buys at the opening second
    #[command(after_help = "Example:\n  seckill loadtest opening --buyers 15000 --stock 1000")]
    Opening(scenarios::Args),
    /// Buyers wait in a waiting room for a few units in eight sizes, until each has an answer
    #[command(after_help = "Example:\n  seckill loadtest room --buyers 80000 --stock 500")]
    Room(scenarios::Args),
    /// Buyers with accounts sign in, look, get a pass, buy, poll and pay
    #[command(after_help = "Example:\n  seckill loadtest journey --buyers 500 --rate 20 --mail")]
    Journey(scenarios::Args),
    /// Everybody reads the sale
    #[command(after_help = "Example:\n  seckill loadtest browse --buyers 500000 --against-bare")]
    Browse(scenarios::Args),
    /// The baseline for a rush: one DECR, one message and one transaction for each order
    #[command(after_help = "Example:\n  seckill loadtest textbook --buyers 20000")]
    Textbook(experiments::TextbookArgs),
    /// Compare the classic ways to guard stock in MySQL
    #[command(after_help = "Example:\n  seckill loadtest locks --delay-ms 2")]
    Locks(experiments::LocksArgs),
    /// Compare order numbers from a timestamp and random digits with Snowflake ids
    #[command(after_help = "Example:\n  seckill loadtest ids --up-to 100000")]
    Ids(experiments::IdsArgs),
    /// Run a mail server that keeps nothing, for a rehearsal with --mail
    #[command(after_help = "Example:\n  seckill loadtest smtp-sink 127.0.0.1:2525")]
    SmtpSink {
        /// Where it listens
        #[arg(default_value = "127.0.0.1:2525")]
        address: String,
        /// How long a round trip to it takes
        #[arg(long, value_name = "MS", default_value = "0")]
        delay_ms: u16,
    },
    /// Run a webhook receiver that keeps nothing, for a rehearsal with --webhooks
    #[command(
        after_help = "Example:\n  seckill loadtest webhook-sink 127.0.0.1:8025 --delay-ms 200"
    )]
    WebhookSink {
        /// Where it listens
        #[arg(default_value = "127.0.0.1:8025")]
        address: String,
        /// How long it takes to answer
        #[arg(long, value_name = "MS", default_value = "0")]
        delay_ms: u16,
    },
    /// Remove every rehearsal, with its orders and messages
    #[command(after_help = "Example:\n  seckill loadtest clean")]
    Clean(ApiArgs),
}

pub async fn run(verb: Verb) -> anyhow::Result<()> {
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    match verb {
        Verb::Rush(args) => scenarios::run(Scenario::Rush, None, args).await,
        Verb::Stampede(args) => scenarios::run(Scenario::Stampede, None, args).await,
        Verb::Opening(args) => scenarios::run(Scenario::Opening, None, args).await,
        Verb::Room(args) => scenarios::run(Scenario::Room, None, args).await,
        Verb::Journey(args) => scenarios::run(Scenario::Journey, None, args).await,
        Verb::Browse(args) => scenarios::run(Scenario::Browse, None, args).await,
        Verb::Textbook(args) => experiments::textbook(args).await,
        Verb::Locks(args) => experiments::locks(args).await,
        Verb::Ids(args) => experiments::ids(args).await,
        Verb::Life { args, stand_ins } => {
            scenarios::run(Scenario::Rush, Some(stand_ins.into()), args).await
        }
        Verb::Callbacks(args) => {
            scenarios::run(Scenario::Rush, Some(Sequel::Callbacks), args).await
        }
        Verb::SmtpSink { address, delay_ms } => rehearsals::smtp_sink(&address, delay_ms).await,
        Verb::WebhookSink { address, delay_ms } => {
            rehearsals::webhook_sink(&address, delay_ms).await
        }
        Verb::Clean(args) => rehearsals::clean(args).await,
    }
}
