use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, ensure};
use chrono::Utc;
use seckill_platform::api_client::ApiClient;
use seckill_text::sale_sheet::SaleSheet;
use serde_json::{Value, json};

use super::{args::Args, report};

/// Room for the largest request in any encoding.
const MAX_FILE_MIB: usize = 16;

pub async fn run(api: &ApiClient, args: &Args, as_json: bool) -> anyhow::Result<()> {
    let unchanged = || format!("nothing was imported from {}", args.file.display());
    let bytes = read(&args.file).with_context(unchanged)?;
    let mut sheet = SaleSheet::read(&bytes, &args.options, Utc::now()).with_context(unchanged)?;
    args.campaign.iter().for_each(|id| sheet.join_campaign(id));
    match sheet
        .submit(args.dry_run, |sales, dry_run| send(api, sales, dry_run), ToString::to_string)
        .await?
    {
        Ok(created) => report::print(&sheet.sales, created, args.dry_run, as_json),
        Err(mistakes) => Err(mistakes).with_context(unchanged),
    }
}

async fn send(api: &ApiClient, sales: Vec<Value>, dry_run: bool) -> anyhow::Result<Vec<Value>> {
    let answer =
        api.post("/admin/sales/import", &json!({ "sales": sales, "dry_run": dry_run })).await?;
    answer["items"].as_array().cloned().context("the answer has no `items`")
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, limit) = (Vec::new(), MAX_FILE_MIB << 20);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than {MAX_FILE_MIB} MiB: split it");
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_huge_file_is_refused_and_not_cut_short() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(17 << 20).unwrap();
        let error = super::read(file.path()).err().unwrap();
        assert!(error.to_string().contains("larger than 16 MiB"));
    }
}
