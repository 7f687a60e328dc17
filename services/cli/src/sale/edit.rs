use anyhow::{Context, ensure};
use chrono::{TimeDelta, Utc};
use seckill_platform::api_client::{ApiClient, Method, text};
use seckill_text::{values, zone::Zone};
use serde_json::{Value, json};

use super::{
    checkout::CheckoutArgs,
    ids::{SaleId, variant_id},
    rules::RuleArgs,
    setting::SettingArgs,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    sale: SaleId,

    /// The item's name, in all of its sales
    #[arg(long)]
    name: Option<String>,

    /// The item's description
    #[arg(long)]
    description: Option<String>,

    /// The address of the item's picture; empty removes it
    #[arg(long, value_name = "URL")]
    image_url: Option<String>,

    /// The address of a further photo; repeat it for each, since it replaces all
    #[arg(long, value_name = "URL")]
    photo: Vec<String>,
    /// The variant's new name; its orders keep the old one
    #[arg(long, value_name = "NAME")]
    variant_name: Option<String>,
    /// Whether the variant is offered
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    on_sale: Option<bool>,
    /// The variant that changes, by name or id, if the sale has several
    #[arg(long)]
    variant: Option<String>,

    /// The price of a unit from now on, such as 19.99
    #[arg(long)]
    price: Option<String>,

    /// The usual price
    #[arg(long)]
    list_price: Option<String>,

    /// The shop's own code; empty removes it
    #[arg(long)]
    sku: Option<String>,

    /// now, "in 10m", a time with an offset, or a local time with --tz
    #[arg(long, value_name = "WHEN")]
    starts: Option<String>,

    /// As --starts
    #[arg(long, value_name = "WHEN")]
    ends: Option<String>,

    /// The zone of local times here and in mails
    #[arg(long, value_name = "ZONE", value_parser = Zone::parse)]
    tz: Option<Zone>,

    /// The most units in one order
    #[arg(long, value_parser = values::count::<u32>)]
    max_quantity: Option<u32>,

    /// How long new winners have to pay
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pay_within: Option<TimeDelta>,

    /// Who finds the sale
    #[arg(long, value_parser = ["public", "unlisted", "draft"])]
    visibility: Option<String>,

    /// Whether buyers get mail
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    send_mail: Option<bool>,

    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    checkout: CheckoutArgs,
    #[command(flatten)]
    setting: SettingArgs,
}

/// The fields that were given, or `None` if there are none.
fn given(mut fields: Value) -> Option<Value> {
    fields.as_object_mut()?.retain(|_, value| !value.is_null());
    (fields != json!({})).then_some(fields)
}

pub async fn run(api: &ApiClient, args: &Args) -> anyhow::Result<Value> {
    let (path, now) = (args.sale.path(), Utc::now());
    let sale = api.get(&path).await?;
    let currency = text(&sale, "currency")?;
    let amount = |typed: &Option<String>| {
        typed.as_deref().map(|text| values::amount(text, currency)).transpose()
    };
    let time = |typed: &Option<String>| {
        typed.as_deref().map(|text| values::time(text, args.tz, now)).transpose()
    };

    let mut variant = given(json!({
        "price": amount(&args.price).context("--price")?,
        "list_price": amount(&args.list_price).context("--list-price")?,
        "sku": args.sku,
        "name": args.variant_name,
        "on_sale": args.on_sale,
    }));
    if let Some(variant) = &mut variant {
        variant["id"] = json!(variant_id(&sale, args.variant.as_deref())?);
    }
    let mut terms = given(json!({
        "starts_at": time(&args.starts).context("--starts")?,
        "ends_at": time(&args.ends).context("--ends")?,
        "time_zone": args.tz.map(Zone::name),
        "max_quantity": args.max_quantity,
        "pay_within_secs": args.pay_within.map(|time| time.num_seconds()),
        "visibility": args.visibility,
        "send_mail": args.send_mail,
        "variants": variant.map(|variant| [variant]),
    }));
    for (name, rule) in
        args.rules.fields(&sale, args.tz)?.into_iter().chain(args.setting.fields(&sale, args.tz)?)
    {
        terms.get_or_insert_default()[name] = rule;
    }
    if let Some(checkout) = args.checkout.edit(&sale["checkout"], currency)? {
        terms.get_or_insert_default()["checkout"] = checkout;
    }
    let photos = (!args.photo.is_empty())
        .then(|| Vec::from_iter(args.photo.iter().filter(|url| !url.is_empty())));
    let item = given(
        json!({ "name": args.name, "description": args.description, "image_url": args.image_url, "photos": photos }),
    );
    ensure!(
        terms.is_some() || item.is_some(),
        "name something to change; --help lists what can be"
    );

    let mut sale = match terms {
        Some(terms) => api.call(Method::PATCH, &path, Some(&terms)).await?,
        None => sale,
    };
    if let Some(item) = item {
        let path = format!("/admin/items/{}", text(&sale["item"], "id")?);
        sale["item"] = api.call(Method::PATCH, &path, Some(&item)).await?;
    }
    Ok(sale)
}
