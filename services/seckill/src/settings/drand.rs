use clap::Args;
use seckill_order::raffle::drand::DEFAULT_URL;

use super::check::{Check, base_url};

#[derive(Args)]
pub struct DrandArgs {
    /// A relay of drand, for the raffles that are drawn from it [default: drand's own]
    #[arg(long, env = "SECKILL_DRAND_URL")]
    drand_url: Option<String>,
}

impl DrandArgs {
    pub fn check(&self, check: &mut Check) -> String {
        check
            .optional("SECKILL_DRAND_URL", &self.drand_url, base_url)
            .map_or(DEFAULT_URL.into(), Into::into)
    }
}
