//! How a command names a sale, and one of its variants.

use anyhow::Context;
use seckill_api::{Id, SaleView};
use serde_json::Value;

use crate::{output::read, paths::parse_id};

#[derive(clap::Args)]
pub struct SaleId {
    /// The sale's id
    #[arg(value_parser = parse_id)]
    sale: String,
}

impl SaleId {
    pub fn path(&self) -> String {
        format!("/admin/sales/{}", self.sale)
    }
}

/// `None` lets the server take the only variant, or say that there are several.
pub fn variant_id(sale: &Value, wanted: Option<&str>) -> anyhow::Result<Option<Id>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let mut variants = read::<SaleView>(sale)?.variants.into_iter();
    let found = variants.find(|each| each.name == wanted || Some(each.id) == Id::parse(wanted));
    Ok(Some(found.with_context(|| format!("--variant: the sale has no variant {wanted}"))?.id))
}
