//! The products of a drop, and a variant that is added later.

use anyhow::Context;
use seckill_platform::api_client::{ApiClient, text};
use seckill_text::values;
use serde_json::{Value, json};

use super::ids::SaleId;
use crate::paths::parse_id;

/// A shorter number is a name, as that of many a shoe is.
const LEAST_ID_DIGITS: usize = 10;

fn is_id(product: &str) -> bool {
    product.len() >= LEAST_ID_DIGITS && parse_id(product).is_ok()
}

/// An item by its id, or else a new one with that name.
pub async fn item_id(api: &ApiClient, product: &str) -> anyhow::Result<Value> {
    if is_id(product) {
        return Ok(json!(product));
    }
    Ok(api.post("/admin/items", &json!({ "name": product })).await?["id"].take())
}

/// Any item by its id, or one of the sale's by its name: a slip must not put a new product on sale.
fn known_item_id(sale: &Value, product: &str) -> anyhow::Result<Value> {
    if is_id(product) {
        return Ok(json!(product));
    }
    let items = || sale["items"].as_array().into_iter().flatten().chain([&sale["item"]]);
    items().find(|item| item["name"] == product).map(|item| item["id"].clone()).with_context(|| {
        let names: Vec<_> = items().map(|item| item["name"].to_string()).collect();
        format!("--product: the sale has {}; for a new one, give an item's id", names.join(", "))
    })
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    sale: SaleId,
    /// Its name, such as a size
    name: String,
    /// How many units it has
    #[arg(long, value_parser = values::count::<u64>)]
    stock: u64,
    /// The price of a unit, such as 19.99
    #[arg(long)]
    price: String,
    /// The shop's own code for it
    #[arg(long)]
    sku: Option<String>,
    /// In a drop: its product, by name or id
    #[arg(long)]
    product: Option<String>,
}

pub async fn add(api: &ApiClient, args: Args) -> anyhow::Result<Value> {
    let sale = api.get(&args.sale.path()).await?;
    let price = values::amount(&args.price, text(&sale, "currency")?).context("--price")?;
    let mut variant =
        json!({ "name": args.name, "stock": args.stock, "price": price, "sku": args.sku });
    match &args.product {
        Some(product) => variant["item_id"] = known_item_id(&sale, product)?,
        None => anyhow::ensure!(
            sale["items"].is_null(),
            "the sale has several products: name one with --product"
        ),
    }
    api.post(&format!("{}/variants", args.sale.path()), &variant).await
}
