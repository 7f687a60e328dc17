use std::num::NonZeroUsize;

use anyhow::ensure;
use seckill_loadtest::{Report, Rush, Shop};

use super::{ApiArgs, audit::print_audits};
use crate::{
    output::{print, print_json},
    settings::{Check, given},
};

#[derive(clap::Subcommand)]
pub enum Scenario {
    /// As many buyers as units, in an unlisted sale of its own; counts the orders committed
    #[command(after_help = "Example:\n  seckill loadtest rush --buyers 200000 --connections 256")]
    Rush(RushArgs),
}

#[derive(clap::Args)]
pub struct RushArgs {
    /// How many buy
    #[arg(long, default_value = "100000")]
    buyers: NonZeroUsize,

    /// How many requests are in flight at once
    #[arg(long, default_value = "256")]
    connections: NonZeroUsize,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// The gateway's key for the shop's JWTs, with which the buyers are made
    #[arg(long, env = "SECKILL_BUYER_JWT_SECRET", hide_env_values = true)]
    buyer_jwt_secret: Option<String>,

    /// The `iss` that the gateway demands, if any
    #[arg(long, env = "SECKILL_JWT_ISSUER")]
    jwt_issuer: Option<String>,

    /// The `aud` that the gateway demands, if any
    #[arg(long, env = "SECKILL_JWT_AUDIENCE")]
    jwt_audience: Option<String>,

    #[command(flatten)]
    api: ApiArgs,
}

pub async fn run(Scenario::Rush(args): Scenario) -> anyhow::Result<()> {
    let mut check = Check::default();
    let api = args.api.check(&mut check);
    let key = args.api.secret(&mut check, "SECKILL_BUYER_JWT_SECRET", &args.buyer_jwt_secret);
    let (api, key) = check.finish(|| api.zip(key))?;
    let _ = rlimit::increase_nofile_limit(u64::MAX);

    let (buyers, connections) = (args.buyers.get(), args.connections.get());
    let sale_id = seckill_loadtest::create_sale(&api, buyers).await?;
    let shop = Shop {
        jwt_secret: key,
        issuer: given(&args.jwt_issuer),
        audience: given(&args.jwt_audience),
    };
    let rush = Rush { api: &api, shop, sale_id: &sale_id, buyers, connections };
    print_report(&rush.run().await?, args.json)
}

/// Fails if the run did.
pub fn print_report(report: &Report, as_json: bool) -> anyhow::Result<()> {
    if as_json {
        print_json(report)?;
    } else {
        print(format_args!("{report}\n"))?;
        print_audits(std::slice::from_ref(&report.audit))?;
    }
    ensure!(report.failures.is_empty(), "{}", report.failures.join("; "));
    Ok(())
}
