//! `seckill log`.

use async_trait::async_trait;
use seckill_platform::api_client::ApiClient;

use crate::{
    command::Command,
    output::print_list,
    paths::{parse_id, with_query},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Log {
    /// Only what was done to this sale
    #[arg(long, value_parser = parse_id)]
    sale: Option<String>,

    /// Print the API's JSON, for scripts
    #[arg(long)]
    json: bool,
}

#[async_trait(?Send)]
impl Command for Log {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let actions = api.list(&with_query("/admin/log", [("sale_id", self.sale)])).await?;
        print_list(
            &["at", "operator", "action", "sale_id", "order_id", "detail"],
            &actions,
            self.json,
        )
    }
}
