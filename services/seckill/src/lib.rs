//! The `seckill` binary: its commands, their settings, and the wiring of the services.
//!
//! It is a library so that it compiles beside the gateway. A binary has to wait for all its crates.

mod cli;
mod client;
mod data_folder;
mod doctor;
mod loadtest;
mod probe;
mod raffle;
mod roles;
mod settings;
mod standalone;

use clap::{CommandFactory, FromArgMatches};

/// Runs the command that the process was started with.
#[doc(hidden)]
pub fn run() -> anyhow::Result<()> {
    let matches = settings::parse::parse(&cli::Cli::command())?;
    let command = cli::Cli::from_arg_matches(&matches)?.command;
    // Fails only if a provider is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(command.run());
    runtime.shutdown_background();
    result
}
