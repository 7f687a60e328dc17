use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use seckill_platform::api_client::ApiClient;
use seckill_text::sheet::{encoding, mistakes::Mistakes};

use super::{
    args::Args,
    columns::Column,
    report,
    sales::{self, Sale},
    submit,
    table::Table,
};

/// Room for the largest request in any encoding.
const MAX_FILE_MIB: usize = 16;

pub async fn run(api: &ApiClient, args: &Args, as_json: bool) -> anyhow::Result<()> {
    let unchanged = || format!("nothing was imported from {}", args.file.display());
    let bytes = read(&args.file).with_context(unchanged)?;
    let (table, mut sales) = parse(&bytes, args, Utc::now()).with_context(unchanged)?;
    if let Some(id) = &args.campaign {
        sales.iter_mut().for_each(|sale| sale.request["campaign_id"] = id.as_str().into());
    }
    match submit::submit(api, &table, &sales, args.dry_run).await? {
        Ok(created) => report::print(&sales, created, args.dry_run, as_json),
        Err(mistakes) => Err(mistakes).with_context(unchanged),
    }
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, limit) = (Vec::new(), MAX_FILE_MIB << 20);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than {MAX_FILE_MIB} MiB: split it");
    Ok(bytes)
}

pub(super) fn parse(
    bytes: &[u8],
    args: &Args,
    now: DateTime<Utc>,
) -> anyhow::Result<(Table, Vec<Sale>)> {
    let text = encoding::decode(bytes, args.encoding, |word| Column::named(word).is_some())?;
    let mut mistakes = Mistakes::default();
    let table = Table::read(&text, &args.ignore_column, &mut mistakes)?;
    let sales = sales::read(&table, args, now, &mut mistakes);
    ensure!(mistakes.is_empty(), mistakes);
    ensure!(!sales.is_empty(), "there is no sale below the header");
    let (count, limit) = (sales.len(), submit::MAX_SALES);
    ensure!(count <= limit, "it has {count} sales, and one import takes {limit}: split it");
    Ok((table, sales))
}
