//! Reading a file, and having its sales created.

use anyhow::ensure;
use chrono::{DateTime, Utc};
use seckill_domain::{Understood, limits::MAX_PAGE};
use serde_json::Value;

use super::{
    exports,
    options::Options,
    refusals::locate,
    sales::{self, Sale},
    table::SaleTable,
};
use crate::sheet::mistakes::Mistakes;

/// Each costs a request.
const MAX_REFUSALS: usize = 20;
const MAX_ROWS: usize = 50_000;

pub struct SaleSheet {
    pub(super) table: SaleTable,
    pub understood: Understood,
    pub sales: Vec<Sale>,
}

impl SaleSheet {
    pub fn read(bytes: &[u8], options: &Options, now: DateTime<Utc>) -> anyhow::Result<Self> {
        let mut mistakes = Mistakes::default();
        let mut table = SaleTable::read(bytes, options, &mut mistakes)?;
        let rows = table.file.rows.len();
        ensure!(rows <= MAX_ROWS, "it has {rows} rows, and one import takes {MAX_ROWS}: split it");
        let understood = table.file.understood(|index| table.reads(index), [].into_iter());
        exports::rewrite(&mut table, options.starts.as_ref().map(|_| now), &mut mistakes);
        let is_complete = table.check_required(options, &mut mistakes);
        let mut sales =
            if is_complete { sales::read(&table, options, now, &mut mistakes) } else { Vec::new() };
        for sale in sales.extract_if(.., |sale| sale.has_ended(now)) {
            let row = sale.rows.first().copied().unwrap_or_default();
            match options.update {
                true => table.file.skipped.in_row(row, "a sale that has ended"),
                false => mistakes
                    .in_row(row, "the sale would have ended already: mend its times, or remove it"),
            }
        }
        table.note_options_used(
            &sales.iter().filter_map(|sale| sale.rows.first().copied()).collect(),
            options,
        );
        for sale in &mut sales {
            if sale.drop_surplus_photos() {
                table.file.notes.in_row(
                    sale.rows.first().copied().unwrap_or_default(),
                    "it has more pictures than an item takes, so the last are left out",
                );
            }
        }
        ensure!(mistakes.is_empty(), mistakes);
        ensure!(
            !sales.is_empty(),
            "there is no sale below the header{}",
            if rows > 0 { " that is still to end" } else { "" }
        );
        let count = sales.len();
        ensure!(
            count <= MAX_PAGE,
            "it has {count} sales, and one import takes {MAX_PAGE}: split it"
        );
        let names = sales.iter().map(|sale| {
            sale.request["item"]["name"]
                .as_str()
                .or(sale.request["item_id"].as_str())
                .unwrap_or_default()
        });
        let understood = Understood {
            columns: understood.columns,
            skipped_columns: understood.skipped_columns,
            ..table.file.understood(|_| true, names)
        };
        Ok(Self { table, understood, sales })
    }

    pub fn join_campaign(&mut self, id: &str) {
        self.sales.iter_mut().for_each(|sale| sale.request["campaign_id"] = id.into());
    }

    /// `send` takes the requests, and whether it is a dry run. The outer error is one that no row
    /// explains, such as a server that does not answer.
    pub async fn submit<T, E, F: Future<Output = Result<T, E>>>(
        &self,
        dry_run: bool,
        send: impl Fn(Vec<Value>, bool) -> F,
        text_of: fn(&E) -> String,
    ) -> Result<Result<T, Mistakes>, E> {
        let requests = |sales: &[&Sale]| sales.iter().map(|sale| sale.request.clone()).collect();
        let mut sales: Vec<&Sale> = self.sales.iter().collect();
        let mut refusal = match send(requests(&sales), dry_run).await {
            Ok(created) => return Ok(Ok(created)),
            Err(error) => error,
        };
        // A refusal names one mistake; dry runs of the other sales bring out the rest.
        let mut mistakes = Mistakes::default();
        for _ in 0..MAX_REFUSALS {
            let Some(index) = locate(&text_of(&refusal), &self.table, &sales, &mut mistakes) else {
                break;
            };
            sales.remove(index);
            if sales.is_empty() {
                break;
            }
            let Err(next) = send(requests(&sales), true).await else { break };
            refusal = next;
        }
        if mistakes.is_empty() { Err(refusal) } else { Ok(Err(mistakes)) }
    }
}
