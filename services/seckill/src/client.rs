//! How a command finds a gateway, and the operators' token.

use std::path::PathBuf;

use seckill_cli::Command;
use seckill_platform::api_client::ApiClient;

use crate::{
    data_folder::{self, DataFolder},
    settings::{Check, WEB, given, url_with},
};

/// An operator's command, with the settings that connect it.
#[derive(clap::Args)]
#[group(skip)]
pub struct Client<C: Command> {
    #[command(flatten)]
    command: C,
    #[command(flatten)]
    api: ApiArgs,
}

impl<C: Command> Client<C> {
    pub async fn run(self) -> anyhow::Result<()> {
        self.command.run(&self.api.client()?).await
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct GatewayUrlArgs {
    /// A gateway's address [default: http:// and --http-addr]
    #[arg(long, global = true, env = "SECKILL_URL")]
    url: Option<String>,

    /// Where a gateway on this machine listens
    #[arg(long, global = true, env = "SECKILL_HTTP_ADDR", default_value = "127.0.0.1:8080")]
    http_addr: String,
}

impl GatewayUrlArgs {
    pub fn check(&self, check: &mut Check, token: Option<String>) -> Option<ApiClient> {
        let url = given(&self.url).or_else(|| Some(format!("http://{}", self.http_addr)));
        let client = check.required("SECKILL_URL", &url, |url| {
            url_with(WEB, url)?;
            token.map(|token| ApiClient::new(url, &token)).transpose()
        });
        client.flatten()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct ApiArgs {
    #[command(flatten)]
    gateway: GatewayUrlArgs,

    /// The operators' bearer token
    #[arg(long, global = true, env = "SECKILL_ADMIN_TOKEN", hide_env_values = true)]
    admin_token: Option<String>,

    /// A standalone's folder, whose generated secrets stand in for those that are not set
    #[arg(long, global = true, env = "SECKILL_DATA_DIR", default_value = data_folder::DEFAULT)]
    data_dir: PathBuf,
}

impl ApiArgs {
    pub fn secret(&self, check: &mut Check, name: &str, typed: &Option<String>) -> Option<String> {
        let value = given(typed).or_else(|| {
            let generated = DataFolder::new(&self.data_dir).generated_secrets();
            let generated =
                generated.map_err(|error| check.refuse("SECKILL_DATA_DIR", &error)).ok()?;
            generated.into_iter().find(|(stored, _)| stored == name).map(|(_, value)| value)
        });
        check.required(name, &value, |text| Ok(text.to_owned()))
    }

    pub fn check(&self, check: &mut Check) -> Option<ApiClient> {
        let token = self.secret(check, "SECKILL_ADMIN_TOKEN", &self.admin_token);
        self.gateway.check(check, token)
    }

    fn client(&self) -> anyhow::Result<ApiClient> {
        let mut check = Check::default();
        let client = self.check(&mut check);
        check.finish(|| client)
    }
}
