//! The `seckill` binary: its commands, their settings, and the wiring of the services.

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

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let matches = settings::parse::parse(&cli::Cli::command())?;
    let command = cli::Cli::from_arg_matches(&matches)?.command;
    // Fails only if a provider is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(command.run());
    runtime.shutdown_background();
    result
}
