//! `seckill raffle`: anybody can fetch a drawn raffle's record, and work its winners out again.

mod record;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use seckill_cli::{
    output::{print, print_json},
    parse_id,
};
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use self::record::Record;
use crate::{client::GatewayUrlArgs, settings::Check};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Work the winners out again; exits with 1 if the published ones differ
    #[command(after_help = "Examples:\n  \
        seckill raffle verify 482113907154420377 --url https://sale.example.com --ticket 731904426655120983\n  \
        seckill raffle verify --file raffle.json")]
    Verify(VerifyArgs),

    /// Print a drawn raffle's public record as JSON, to keep and to verify later
    #[command(after_help = "Example:\n  seckill raffle download 482113907154420377")]
    Download {
        /// The sale's id
        #[arg(value_parser = parse_id)]
        sale: String,
        #[command(flatten)]
        gateway: GatewayUrlArgs,
    },
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// The sale's id
    #[arg(value_parser = parse_id, required_unless_present = "file", conflicts_with = "file")]
    sale: Option<String>,
    /// A record from `download`, in place of the sale
    #[arg(long)]
    file: Option<PathBuf>,
    /// The seed's hash, as you saw it before the draw
    #[arg(long, value_name = "HASH")]
    seed_hash: Option<String>,
    /// The drand round, as you saw it before the end
    #[arg(long)]
    round: Option<u64>,

    /// The list's hash, as you saw it before that round
    #[arg(long, value_name = "HASH")]
    entries_hash: Option<String>,

    /// Your ticket, which must be in the list
    #[arg(long, value_parser = parse_id)]
    ticket: Option<String>,
    #[command(flatten)]
    gateway: GatewayUrlArgs,
}

pub async fn run(verb: Verb) -> anyhow::Result<()> {
    match verb {
        Verb::Download { sale, gateway } => print_json(&download(&gateway, &sale).await?),
        Verb::Verify(args) => verify(args).await,
    }
}

async fn download(gateway: &GatewayUrlArgs, sale_id: &str) -> anyhow::Result<Record> {
    let mut check = Check::default();
    let api = gateway.check(&mut check, Some(String::new()));
    let api: ApiClient = check.finish(|| api)?;
    let mut raffle = api.get(&format!("/sales/{sale_id}")).await?["raffle"].take();
    ensure!(raffle.is_object(), "sale {sale_id} is not a raffle");
    ensure!(
        !raffle["drawn_at"].is_null(),
        "the raffle has not been drawn yet; note its seed's hash, {}",
        raffle["seed_hash"]
    );
    raffle["sale_id"] = json!(sale_id);
    raffle["tickets"] = api.list(&format!("/sales/{sale_id}/raffle/tickets")).await?.into();
    serde_json::from_value(raffle).context("the gateway's answer is not a raffle's record")
}

async fn verify(args: VerifyArgs) -> anyhow::Result<()> {
    let record = match &args.file {
        Some(path) => {
            Record::read(path).with_context(|| format!("cannot read {}", path.display()))?
        }
        None => download(&args.gateway, &args.sale.unwrap_or_default()).await?,
    };
    let noted = args.seed_hash.as_deref().map(str::trim);
    ensure!(
        noted.is_none_or(|noted| noted.eq_ignore_ascii_case(&record.seed_hash)),
        "NOT VERIFIED: the record's seed hash is {}, and not the one that you saw",
        record.seed_hash.escape_default()
    );
    let round = record.beacon.as_ref().map(|beacon| beacon.round);
    ensure!(
        args.round.is_none() || args.round == round,
        "NOT VERIFIED: the record is not drawn from the drand round that you saw"
    );
    ensure!(
        args.entries_hash
            .is_none_or(|noted| noted.trim().eq_ignore_ascii_case(&record.entries_hash)),
        "NOT VERIFIED: the record's list does not have the hash that you saw"
    );
    let draw = record.verify().context("NOT VERIFIED")?;
    let own = args.ticket.map(|ticket| {
        let place = draw.results.iter().position(|(each, _)| each.number.to_string() == ticket);
        place.with_context(|| format!("NOT VERIFIED: ticket {ticket} is not in the list"))
    });
    let own = own.transpose()?;

    let winners = draw.results.iter().filter(|(_, won)| *won > 0).count();
    print(format_args!(
        "Verified: the seed and the {} tickets give the {winners} published winners.",
        draw.results.len()
    ))?;
    if let Some(round) = round {
        let at =
            seckill_platform::clock::to_datetime(seckill_domain::beacon::published_at_ms(round));
        print(format_args!(
            "The draw depends on round {round} of drand, published at {at}. Its signature is drand's."
        ))?;
    }
    if noted.is_none() {
        print(format_args!(
            "The seed's hash is {}. Compare it with the one shown before the draw.",
            record.seed_hash
        ))?;
    }
    own.map_or(Ok(()), |place| {
        let (ticket, won) = draw.results[place];
        print(format_args!(
            "Ticket {} was drawn in place {}, and won {won}.",
            ticket.number,
            place + 1
        ))
    })
}
