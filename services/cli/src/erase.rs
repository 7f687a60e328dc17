//! `seckill erase`.

use async_trait::async_trait;
use seckill_api::{Erased, Whom};
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use crate::{
    command::Command,
    output::{print, read},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Erase {
    /// The subject of the shop's JWT, or a local account's id
    #[arg(long, required_unless_present = "email", conflicts_with = "email")]
    buyer: Option<String>,

    /// Every buyer who has used this address
    #[arg(long)]
    email: Option<String>,
}

#[async_trait(?Send)]
impl Command for Erase {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let whom = json!(Whom { buyer: self.buyer, email: self.email });
        let Erased { orders, accounts } = read(&api.post("/admin/buyers/erase", &whom).await?)?;
        print(format_args!(
            "Erased the buyer from {orders} orders, and deleted {accounts} accounts."
        ))
    }
}
