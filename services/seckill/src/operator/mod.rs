//! The commands that are clients of the operators' API.

pub mod audit;
pub mod codes;
pub mod lists;
pub mod orders;
pub mod people;
pub mod records;
pub mod sale;
mod when;

use std::path::PathBuf;

use seckill_platform::api_client::ApiClient;

use crate::{
    settings::{Check, WEB, given, url_with},
    standalone::data_folder::{self, DataFolder},
};

/// A command that has verbs.
#[derive(clap::Args)]
#[group(skip)]
pub struct ClientArgs<V: clap::Subcommand> {
    #[command(subcommand)]
    verb: V,

    /// Print the API's JSON, for scripts
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    api: ApiArgs,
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

/// An id goes into a path, so it may hold nothing but digits.
pub fn parse_id(text: &str) -> Result<String, &'static str> {
    let is_id = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_id { Ok(text.to_owned()) } else { Err("an id consists of digits") }
}

/// Leaves out the parameters that have no value.
fn with_query<const N: usize>(path: &str, parameters: [(&str, Option<String>); N]) -> String {
    let given = parameters.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}
