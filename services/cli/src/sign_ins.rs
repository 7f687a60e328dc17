//! `seckill sign-ins`.

use async_trait::async_trait;
use seckill_platform::api_client::ApiClient;
use serde_json::Value;

use crate::{
    command::Command,
    output::{print_list, read},
    paths::with_query,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct SignIns {
    /// The subject of the shop's JWT, or a local account's id
    #[arg(long, required_unless_present = "email", conflicts_with = "email")]
    buyer: Option<String>,

    /// Every buyer who has signed in with this address
    #[arg(long)]
    email: Option<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[async_trait(?Send)]
impl Command for SignIns {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let path =
            with_query("/admin/buyers/sign-ins", [("buyer", self.buyer), ("email", self.email)]);
        let rows: Vec<Value> = read(&api.get(&path).await?["items"])?;
        print_list(&["at", "address", "method", "device"], &rows, self.json)
    }
}
