//! How a command names a sale, and one of its variants.

use anyhow::bail;
use seckill_api::{Id, SaleView, VariantView};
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
    let sale: SaleView = read(sale)?;
    let with_product = |variant: &VariantView| {
        let item = sale.items.iter().find(|item| item.id == variant.item_id)?;
        Some(match variant.name.as_str() {
            "" => item.name.clone(),
            name => format!("{}/{name}", item.name),
        })
    };
    let is_meant = |each: &&VariantView| {
        each.name == wanted
            || Some(each.id) == Id::parse(wanted)
            || with_product(each).is_some_and(|name| name == wanted)
    };
    match sale.variants.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [] => bail!("--variant: the sale has no variant {wanted}"),
        [only] => Ok(Some(only.id)),
        _ => bail!("--variant: several products have a variant {wanted}; write PRODUCT/{wanted}"),
    }
}
