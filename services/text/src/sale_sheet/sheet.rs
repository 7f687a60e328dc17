//! Reading a file, and having its sales created.

use anyhow::ensure;
use chrono::{DateTime, Utc};
use seckill_domain::limits::MAX_PAGE;
use serde_json::Value;

use super::{
    columns::Column,
    options::Options,
    refusals::locate,
    sales::{self, Sale},
    table::Table,
};
use crate::sheet::{encoding, mistakes::Mistakes};

/// Each costs a request.
const MAX_REFUSALS: usize = 20;

pub struct SaleSheet {
    pub(super) table: Table,
    pub sales: Vec<Sale>,
}

impl SaleSheet {
    pub fn read(bytes: &[u8], options: &Options, now: DateTime<Utc>) -> anyhow::Result<Self> {
        let text = encoding::decode(bytes, options.encoding, |word| Column::named(word).is_some())?;
        let mut mistakes = Mistakes::default();
        let table = Table::read(&text, &options.ignore_column, &mut mistakes)?;
        let sales = sales::read(&table, options, now, &mut mistakes);
        ensure!(mistakes.is_empty(), mistakes);
        ensure!(!sales.is_empty(), "there is no sale below the header");
        let count = sales.len();
        ensure!(
            count <= MAX_PAGE,
            "it has {count} sales, and one import takes {MAX_PAGE}: split it"
        );
        Ok(Self { table, sales })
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
