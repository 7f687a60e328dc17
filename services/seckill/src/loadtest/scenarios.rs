//! Crowds against a deployment.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use seckill_cli::{
    output::{print, print_json},
    print_audits,
};
use seckill_loadtest::{Options, Plan, Report, Run, Scenario, Sequel, Shop};
use seckill_platform::signatures::SigningKey;

use crate::{
    client::ApiArgs,
    settings::{Check, given},
};

/// Each buyer waits for a commit and a payment, so few connections would leave the servers idle.
const CONNECTIONS_FOR_LIVES: usize = 2_048;
const BUYERS_A_UNIT_IN_A_STAMPEDE: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// How many come [default: 100000; 80000 to a room, 10000 to an opening, 200 on a journey]
    #[arg(long)]
    buyers: Option<NonZeroUsize>,
    /// Units in all [default: one each; a thousandth in a stampede, one for 160 in a room, a tenth at an opening]
    #[arg(long)]
    stock: Option<NonZeroUsize>,
    /// How many sales share the buyers and the units
    #[arg(long, default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1_000))]
    sales: u16,
    /// [default: 256; 2048 for lives, one each at an opening, 32 on a journey]
    #[arg(long)]
    connections: Option<NonZeroUsize>,
    /// Buyers a second, however slowly they are answered; latencies count from when each was due
    #[arg(long)]
    rate: Option<NonZeroU32>,
    /// Have the winners mailed, at example.com, and wait for that; only `life` spares your mail server
    #[arg(long)]
    mail: bool,
    /// Send the order events to your shop's SECKILL_WEBHOOK_URL
    #[arg(long)]
    webhooks: bool,
    /// Make ordinary sales, which send to your receivers and cannot be removed; for release 0.1.0
    #[arg(long)]
    unmarked: bool,
    /// Make sales that admit one buyer for each mailbox
    #[arg(long)]
    one_per_mailbox: bool,

    /// Another gateway, over which the connections are spread too; repeat it for each
    #[arg(long, value_name = "URL")]
    gateway: Vec<String>,
    /// After a stampede or browse, send the same requests to a bare axum server on this machine
    #[arg(long)]
    against_bare: bool,
    #[command(flatten)]
    output: Output,
    /// The gateway's key for the shop's JWTs, with which the buyers are made
    #[arg(long, env = "SECKILL_BUYER_JWT_SECRET", hide_env_values = true)]
    buyer_jwt_secret: Option<String>,
    /// The `iss` that the gateway demands, if any
    #[arg(long, env = "SECKILL_JWT_ISSUER")]
    jwt_issuer: Option<String>,
    /// The `aud` that the gateway demands, if any
    #[arg(long, env = "SECKILL_JWT_AUDIENCE")]
    jwt_audience: Option<String>,
    /// With it, orders are paid by callback; otherwise in the sandbox, or by hand
    #[arg(long, env = "SECKILL_PAYMENT_SECRET", hide_env_values = true)]
    payment_secret: Option<String>,
    #[command(flatten)]
    api: ApiArgs,
}

#[derive(clap::Args, Default)]
pub struct Output {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a report with charts, as one file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    fn plan(&self, scenario: Scenario, is_life: bool) -> anyhow::Result<Plan> {
        let or = |given: Option<NonZeroUsize>, default| given.map_or(default, NonZeroUsize::get);
        let (buyers, buyers_a_unit) = match scenario {
            Scenario::Rush | Scenario::Browse => (100_000, 1),
            Scenario::Stampede => (100_000, 1_000),
            Scenario::Opening => (10_000, 10),
            Scenario::Room => (80_000, 160),
            Scenario::Journey => (200, 1),
        };
        let buyers = or(self.buyers, buyers);
        let stock = or(self.stock, buyers.div_ceil(buyers_a_unit));
        let connections = match scenario {
            Scenario::Opening => buyers,
            Scenario::Journey => 32,
            _ if is_life => CONNECTIONS_FOR_LIVES,
            _ => 256,
        };
        ensure!(
            scenario != Scenario::Stampede || buyers / stock >= BUYERS_A_UNIT_IN_A_STAMPEDE,
            "a stampede has {BUYERS_A_UNIT_IN_A_STAMPEDE} buyers or more for each unit; for fewer, use rush with --stock"
        );
        ensure!(
            !self.against_bare || matches!(scenario, Scenario::Stampede | Scenario::Browse),
            "--against-bare goes with stampede or browse; a rush's baseline is `seckill loadtest textbook`"
        );
        ensure!(
            scenario != Scenario::Room || (self.sales == 1 && self.rate.is_none()),
            "a room has one sale, and sets the buyers' pace itself"
        );
        ensure!(
            !is_life || !self.webhooks,
            "`life` takes the webhooks itself, so it has no use for --webhooks"
        );
        let (connections, rate) =
            (or(self.connections, connections), self.rate.map(|rate| rate.get().into()));
        Ok(Plan {
            scenario,
            buyers,
            stock,
            sales: self.sales.into(),
            connections,
            rate,
            mail: self.mail,
        })
    }
}

pub async fn run(scenario: Scenario, sequel: Option<Sequel>, args: Args) -> anyhow::Result<()> {
    let is_life = matches!(sequel, Some(Sequel::Life { .. }));
    if let Some(Sequel::Life { shop, .. }) = &sequel {
        ensure!(
            !args.unmarked || !shop.address.ends_with(":0"),
            "an ordinary sale's webhooks go to SECKILL_WEBHOOK_URL, so --unmarked needs its host and port as --webhook-addr"
        );
    }
    let (plan, mut check) = (args.plan(scenario, is_life)?, Check::default());
    let api = args.api.check(&mut check);
    let jwt_secret = match scenario {
        Scenario::Journey | Scenario::Browse => Some(String::new()),
        _ => args.api.secret(&mut check, "SECKILL_BUYER_JWT_SECRET", &args.buyer_jwt_secret),
    };
    let payment_key =
        check.optional("SECKILL_PAYMENT_SECRET", &args.payment_secret, SigningKey::new);
    let (api, jwt_secret) = check.finish(|| api.zip(jwt_secret))?;
    let shop = Shop {
        jwt_secret,
        issuer: given(&args.jwt_issuer),
        audience: given(&args.jwt_audience),
        payment_key,
    };
    let run = Run {
        plan,
        api,
        shop,
        more_gateways: args.gateway,
        sale_id: None,
        against_bare: args.against_bare,
    };
    let options = Options {
        sequel,
        real_webhooks: args.webhooks,
        unmarked: args.unmarked,
        one_per_mailbox: args.one_per_mailbox,
    };
    print_report(&run.go_with(&options).await?, &args.output)?;
    if !args.output.json && !args.unmarked {
        print("\nTo remove this rehearsal and its orders: seckill loadtest clean")?;
    }
    Ok(())
}

/// Fails if the run did.
pub fn print_report(report: &Report, output: &Output) -> anyhow::Result<()> {
    if output.json {
        print_json(report)?;
    } else {
        print(format_args!("{report}\n"))?;
        print_audits(&report.audits)?;
    }
    if let Some(path) = &output.html {
        std::fs::write(path, report.to_html()?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(report.failures.is_empty(), "{}", report.failures.join("; "));
    Ok(())
}
