//! `seckill operators`.

use async_trait::async_trait;
use seckill_platform::api_client::{ApiClient, Method};
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::{print_fields, print_json},
};

const ROLES: [&str; 2] = ["admin", "support"];

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List the operators
    #[command(after_help = "Example:\n  seckill operators list")]
    List,
    /// Add one, and print their token; it is not shown again
    #[command(after_help = "Example:\n  seckill operators add \"Night shift\" --role support")]
    Add {
        /// As the log will show it
        name: String,
        /// Support may only read
        #[arg(long, value_parser = ROLES)]
        role: String,
    },
    /// Change one's role
    #[command(after_help = "Example:\n  seckill operators role \"Night shift\" admin")]
    Role {
        name: String,
        #[arg(value_parser = ROLES)]
        role: String,
    },
    /// Replace one's token, and print the new one
    #[command(after_help = "Example:\n  seckill operators token \"Night shift\"")]
    Token { name: String },
    /// Remove one
    #[command(after_help = "Example:\n  seckill operators remove \"Night shift\"")]
    Remove { name: String },
}

pub type Operators = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Operators {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let all = "/admin/operators";
        let one = |name: &str| {
            format!(
                "{all}/{}",
                url::form_urlencoded::byte_serialize(name.as_bytes())
                    .collect::<String>()
                    .replace('+', "%20")
            )
        };
        let answer = match self.verb {
            Verb::List => api.get(all).await?["items"].take(),
            Verb::Add { name, role } => {
                api.post(all, &json!({ "name": name, "role": role })).await?
            }
            Verb::Role { name, role } => {
                api.call(Method::PATCH, &one(&name), Some(&json!({ "role": role }))).await?
            }
            Verb::Token { name } => api.post(&format!("{}/token", one(&name)), &json!({})).await?,
            Verb::Remove { name } => api.call(Method::DELETE, &one(&name), None).await?,
        };
        if self.json {
            return print_json(&answer);
        }
        let last = if answer["token"].is_string() { "token" } else { "created_at" };
        print_fields(
            &["name", "role", last],
            answer.as_array().map_or(std::slice::from_ref(&answer), Vec::as_slice),
        )
    }
}
