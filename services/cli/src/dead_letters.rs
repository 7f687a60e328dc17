//! `seckill dead-letters`.

use async_trait::async_trait;
use seckill_platform::api_client::{ApiClient, Method};

use crate::{
    command::{Command, WithVerb},
    output::{print, print_fields, print_json},
};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List the oldest hundred; --json has their content
    #[command(after_help = "Example:\n  seckill dead-letters list --json")]
    List,
    /// Discard them all
    #[command(after_help = "Example:\n  seckill dead-letters discard")]
    Discard,
}

pub type DeadLetters = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for DeadLetters {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let method = match self.verb {
            Verb::List => Method::GET,
            Verb::Discard => Method::DELETE,
        };
        let answer = api.call(method, "/admin/dead-letters", None).await?;
        match answer["items"].as_array() {
            _ if self.json => print_json(&answer),
            Some(letters) => {
                print_fields(&["at", "queue", "reason", "bytes"], letters)?;
                print(format_args!("{} in all.", answer["total"]))
            }
            None => print(format_args!("Discarded {} messages.", answer["discarded"])),
        }
    }
}
