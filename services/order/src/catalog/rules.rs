//! What makes an item or a sale valid.

use std::collections::HashSet;

use chrono_tz::Tz;
use seckill_platform::money;
use seckill_proto::{Item, MAX_QUANTITY, NewSale, Sale, Terms, Variant, Visibility, new_sale::Of};
use url::Url;

use crate::{
    error::{Error, Result},
    require::{require, require_at_most, require_filled_line, require_in, require_line},
};

const MAX_NAME_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 20_000;
const MAX_URL_CHARS: usize = 2_048;
const MAX_VARIANTS: i64 = 200;
pub const MAX_STOCK: i64 = 1_000_000_000;
/// Times `MAX_QUANTITY`, this is still an exact number in JavaScript.
pub const MAX_PRICE: i64 = 9_000_000_000_000;
pub const MAX_AMOUNT: i64 = MAX_PRICE * MAX_QUANTITY;
pub const MAX_PAY_WITHIN_SECS: i64 = 90 * 24 * 3600;
/// The end of the year 9999, the last that RFC 3339 can write.
pub const LAST_TIME_MS: i64 = 253_402_300_799_999;

pub fn check_item(item: &Item) -> Result<()> {
    require_filled_line("name", &item.name, MAX_NAME_CHARS)?;
    require_at_most("description", &item.description, MAX_DESCRIPTION_CHARS)?;
    let Some(address) = &item.image_url else { return Ok(()) };
    require_line("image_url", address, MAX_URL_CHARS)?;
    let is_web = Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    require(is_web || address.starts_with('/'), || {
        "image_url: must start with https://, http:// or /".into()
    })
}

pub fn check_terms(terms: &Terms) -> Result<()> {
    require(money::decimals(&terms.currency).is_some(), || {
        "currency: must be an ISO 4217 code, such as USD or CNY".into()
    })?;
    for (field, time) in [("starts_at", terms.starts_at_ms), ("ends_at", terms.ends_at_ms)] {
        require((0..=LAST_TIME_MS).contains(&time), || {
            format!("{field}: must be in the years 1970 to 9999")
        })?;
    }
    require(terms.starts_at_ms < terms.ends_at_ms, || "ends_at: must be after starts_at".into())?;
    require_in("max_quantity", terms.max_quantity, 1..=MAX_QUANTITY)?;
    require_in("pay_within_secs", terms.pay_within_secs, 1..=MAX_PAY_WITHIN_SECS)?;
    require(terms.visibility() != Visibility::Unspecified, || {
        "visibility: must be public, unlisted or draft".into()
    })?;
    require(terms.time_zone.parse::<Tz>().is_ok(), || {
        "time_zone: must be an IANA name, such as Asia/Shanghai or UTC".into()
    })?;
    let reference = terms.reference.as_deref();
    reference.map_or(Ok(()), |text| require_filled_line("reference", text, MAX_NAME_CHARS))
}

pub fn check_variants(variants: &[Variant]) -> Result<()> {
    require((1..=MAX_VARIANTS).contains(&(variants.len() as i64)), || {
        format!("variants: a sale has from 1 to {MAX_VARIANTS}")
    })?;
    let mut names = HashSet::new();
    for (index, variant) in variants.iter().enumerate() {
        let is_plain_sale = variants.len() == 1 && variant.name.is_empty();
        let field = |name: &str| {
            if is_plain_sale { name.to_owned() } else { format!("variants[{index}].{name}") }
        };
        if !is_plain_sale {
            require_filled_line(&field("name"), &variant.name, MAX_NAME_CHARS)?;
        }
        require(names.insert(&variant.name), || {
            format!("{}: another variant has this name", field("name"))
        })?;
        require_line(&field("sku"), variant.sku(), MAX_NAME_CHARS)?;
        require_in(&field("price"), variant.price, 0..=MAX_PRICE)?;
        require_in(&field("list_price"), variant.list_price(), 0..=MAX_PRICE)?;
        require_in(&field("stock"), variant.stock, 0..=MAX_STOCK)?;
    }
    Ok(())
}

/// A reference that is taken is fine if the request is the one that took it, sent again.
pub fn check_retry(request: &NewSale, earlier: &Sale) -> Result<()> {
    let as_asked = |variant: &Variant| Variant { id: 0, available: 0, held: 0, ..variant.clone() };
    let is_same_item = |item: &Item| match &request.of {
        Some(Of::Item(asked)) => *item == Item { id: item.id, ..asked.clone() },
        other => *other == Some(Of::ItemId(item.id)),
    };
    let is_retry = earlier.item.as_ref().is_some_and(is_same_item)
        && earlier.terms == request.terms
        && earlier.variants.iter().map(as_asked).eq(request.variants.iter().map(as_asked));
    if is_retry {
        return Ok(());
    }
    Err(Error::conflict(
        "reference_taken",
        format!("reference: sale {} has it, with other terms", earlier.id),
    ))
}
