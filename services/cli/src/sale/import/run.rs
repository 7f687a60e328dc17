use std::io::{self, IsTerminal};

use anyhow::{Context, ensure};
use chrono::Utc;
use seckill_platform::api_client::ApiClient;
use seckill_text::sale_sheet::SaleSheet;
use serde_json::{Value, json};

use super::{args::Args, report};
use crate::{output, upload};

/// Room for the largest request in any encoding.
const MAX_FILE_MIB: usize = 16;

pub async fn run(api: &ApiClient, args: &Args, as_json: bool) -> anyhow::Result<()> {
    let unchanged = || format!("nothing was imported from {}", args.file.display());
    let bytes = upload::read(&args.file, MAX_FILE_MIB).with_context(unchanged)?;
    let mut sheet = SaleSheet::read(&bytes, &args.options, Utc::now()).with_context(unchanged)?;
    args.campaign.iter().for_each(|id| sheet.join_campaign(id));
    if !as_json {
        upload::explain(&sheet.understood.clone().into());
    }
    let submit = async |dry_run| {
        let send = |sales, dry_run| send(api, sales, dry_run, args.options.update);
        sheet.submit(dry_run, send, ToString::to_string).await?.with_context(unchanged)
    };
    if args.options.update && !args.dry_run && !as_json {
        let preview = output::read(&submit(true).await?)?;
        report::print_changes(&sheet.sales, &preview)?;
        ensure!(preview.changed == 0 || is_confirmed()?, unchanged());
    }
    report::print(&sheet, submit(args.dry_run).await?, args.dry_run, as_json)
}

/// A script is not asked.
fn is_confirmed() -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    eprint!("Make these changes? [y/N] ");
    Ok(io::stdin()
        .lines()
        .next()
        .transpose()?
        .is_some_and(|answer| answer.trim_start().starts_with(['y', 'Y'])))
}

async fn send(
    api: &ApiClient,
    sales: Vec<Value>,
    dry_run: bool,
    update: bool,
) -> anyhow::Result<Value> {
    let mut request = json!({ "sales": sales, "dry_run": dry_run });
    if update {
        request["update"] = true.into();
    }
    api.post("/admin/sales/import", &request).await
}
