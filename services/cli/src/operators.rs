//! `seckill operators`.

use async_trait::async_trait;
use seckill_api::{NewOperator, OperatorPatch};
use seckill_platform::api_client::{ApiClient, Method};
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::read,
    output::{print_fields, print_json},
    paths::parse_id,
};

const ROLES: [&str; 3] = ["admin", "support", "door"];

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
        /// Support may only read, and a door only check and redeem codes
        #[arg(long, value_parser = ROLES)]
        role: String,
        /// The only sale whose codes a door may see
        #[arg(long, value_parser = parse_id)]
        sale: Option<String>,
    },
    /// Change one's role
    #[command(after_help = "Example:\n  seckill operators role \"Night shift\" admin")]
    Role {
        name: String,
        #[arg(value_parser = ROLES)]
        role: String,
        /// The only sale whose codes a door may see
        #[arg(long, value_parser = parse_id)]
        sale: Option<String>,
        /// Lift a door's limit to one sale
        #[arg(long, conflicts_with = "sale")]
        any_sale: bool,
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
            Verb::Add { name, role, sale } => {
                api.post(
                    all,
                    &json!(NewOperator {
                        name,
                        role: read(&json!(role))?,
                        sale_id: read(&json!(sale))?
                    }),
                )
                .await?
            }
            Verb::Role { name, role, sale, any_sale } => {
                let sale_id: Option<_> = read(&json!(sale))?;
                let sale_id = (any_sale || sale_id.is_some()).then_some(sale_id);
                api.call(
                    Method::PATCH,
                    &one(&name),
                    Some(&json!(OperatorPatch { role: read(&json!(role))?, sale_id })),
                )
                .await?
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
