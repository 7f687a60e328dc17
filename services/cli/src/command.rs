//! What the commands have in common.

use async_trait::async_trait;
use seckill_platform::api_client::ApiClient;

/// A command's arguments, and what it does with them.
///
/// The future is boxed, so its code is compiled here and not in the binary, which is built last.
#[async_trait(?Send)]
pub trait Command: clap::Args {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()>;
}

/// A command that has verbs.
#[derive(clap::Args)]
#[group(skip)]
pub struct WithVerb<V: clap::Subcommand> {
    #[command(subcommand)]
    pub(crate) verb: V,

    /// Print the API's JSON, for scripts
    #[arg(long, global = true)]
    pub(crate) json: bool,
}
