//! How a command names a sale, and one of its variants.

use anyhow::Context;
use serde_json::Value;

use crate::paths::parse_id;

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
pub fn variant_id<'a>(sale: &'a Value, wanted: Option<&str>) -> anyhow::Result<Option<&'a Value>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let mut variants = sale["variants"].as_array().into_iter().flatten();
    let found = variants.find(|variant| variant["name"] == wanted || variant["id"] == wanted);
    Ok(Some(&found.with_context(|| format!("--variant: the sale has no variant {wanted}"))?["id"]))
}
