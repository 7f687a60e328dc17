//! Drives a crowd against gateways over real HTTP and audits the result, and the baselines and
//! experiments to compare that with. None of it is in the product's serving path.

pub mod baselines;
mod connection;
mod crowd;
pub mod experiments;
mod message;
mod report;
mod run;
mod scenarios;
mod shop;
mod tally;
mod usage;
mod watch;

pub use report::Report;
pub use run::{Plan, Run, Scenario};
pub use shop::Shop;

/// Turns Ctrl-C into an error, so that what a run has made is still removed.
async fn unless_interrupted<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::select! {
        result = work => result,
        _ = tokio::signal::ctrl_c() => anyhow::bail!("interrupted"),
    }
}
