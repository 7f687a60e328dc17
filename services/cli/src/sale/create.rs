use anyhow::{Context, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use seckill_platform::api_client::ApiClient;
use seckill_text::{values, zone::Zone};
use serde_json::{Value, json};

use super::{checkout::CheckoutArgs, rules::RuleArgs, setting::SettingArgs, variants};
use crate::paths::parse_id;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The name of a new item
    #[arg(long, required_unless_present = "item")]
    name: Option<String>,

    /// The new item's description
    #[arg(long, conflicts_with = "item")]
    description: Option<String>,

    /// The address of the new item's picture
    #[arg(long, value_name = "URL", conflicts_with = "item")]
    image_url: Option<String>,

    /// The id of an existing item, in place of --name
    #[arg(long, value_name = "ID", value_parser = parse_id, conflicts_with = "name")]
    item: Option<String>,

    /// The price of a unit, such as 19.99
    #[arg(long, required_unless_present_any = ["variant", "red_packet"])]
    price: Option<String>,

    /// The usual price, to show beside it
    #[arg(long)]
    list_price: Option<String>,

    /// An ISO 4217 code
    #[arg(long, default_value = "USD", value_parser = values::currency::parse)]
    currency: String,

    /// How many units are on sale
    #[arg(long, required_unless_present_any = ["variant", "codes"], conflicts_with = "variant", value_parser = values::count::<u64>)]
    stock: Option<u64>,

    /// The shop's own code for the item
    #[arg(long, conflicts_with = "variant")]
    sku: Option<String>,

    /// A size or class with its own stock, and its own price after an @; repeat it for each
    #[arg(long, value_name = "NAME=STOCK[@PRICE]")]
    variant: Vec<String>,

    /// A product of a drop, by a new name or an item's id; each gets every --variant, or the --stock
    #[arg(long, value_name = "NAME|ID", conflicts_with_all = ["red_packet", "sku"])]
    product: Vec<String>,
    /// now, "in 10m", a time with an offset, or a local time with --tz
    #[arg(long, value_name = "WHEN", default_value = "now")]
    starts: String,

    /// How long the sale lasts
    #[arg(long = "for", value_name = "DURATION", default_value = "1h", value_parser = values::duration)]
    lasts: TimeDelta,

    /// When the sale ends, in place of --for
    #[arg(long, value_name = "WHEN", conflicts_with = "lasts")]
    ends: Option<String>,

    /// The zone of local times here and in mails, such as Asia/Shanghai
    #[arg(long, value_name = "ZONE", value_parser = Zone::parse)]
    tz: Option<Zone>,

    /// The most units in one order [default: 1]
    #[arg(long, value_parser = values::count::<u32>)]
    max_quantity: Option<u32>,

    /// How long a winner has to pay [default: 15m]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pay_within: Option<TimeDelta>,

    /// Who finds the sale: everybody, those with its id, or operators
    #[arg(long, default_value = "public", value_parser = ["public", "unlisted", "draft"])]
    visibility: String,

    /// Send buyers no mail
    #[arg(long)]
    no_mail: bool,

    /// A name that no other sale may have, so that a script run twice makes one sale
    #[arg(long)]
    reference: Option<String>,

    /// Take entries during the window, and draw the winners at its end
    #[arg(long)]
    raffle: bool,

    /// Draw the raffle from a round of drand after its end, so that nobody can steer it
    #[arg(long, requires = "raffle")]
    drand: bool,

    /// Split this sum at random into --stock free shares
    #[arg(long, value_name = "AMOUNT", conflicts_with_all = ["raffle", "price", "variant"])]
    red_packet: Option<String>,

    /// A code for each paid unit; uploaded ones make the stock, with `seckill lists add`
    #[arg(long, value_parser = ["generated", "uploaded"])]
    codes: Option<String>,

    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    checkout: CheckoutArgs,
    #[command(flatten)]
    setting: SettingArgs,
}

pub async fn run(api: &ApiClient, args: &Args) -> anyhow::Result<Value> {
    if let Some(reference) = &args.reference {
        let mut sales = api.list("/admin/sales").await?.into_iter();
        if let Some(earlier) = sales.find(|sale| sale["reference"] == **reference) {
            eprintln!("A sale with this reference exists, and is left as it is.");
            return Ok(earlier);
        }
    }
    let mut sale = args.terms(Utc::now())?;
    if !args.product.is_empty() {
        let lone = json!({ "price": sale["price"].take(), "list_price": sale["list_price"].take(), "stock": sale["stock"].take() });
        let (each, mut all) =
            (sale["variants"].as_array().cloned().unwrap_or(vec![lone]), Vec::new());
        for product in &args.product {
            let item_id = variants::item_id(api, product).await?;
            for mut variant in each.clone() {
                variant["item_id"] = item_id.clone();
                all.push(variant);
            }
        }
        sale["variants"] = all.into();
    }
    match &args.item {
        Some(id) => sale["item_id"] = json!(id),
        None => {
            let Args { name, description, image_url, .. } = args;
            sale["item"] =
                json!({ "name": name, "description": description, "image_url": image_url })
        }
    }
    api.post("/admin/sales", &sale).await
}

impl Args {
    fn terms(&self, now: DateTime<Utc>) -> anyhow::Result<Value> {
        let starts_at = values::time(&self.starts, self.tz, now).context("--starts")?;
        let ends_at = match &self.ends {
            Some(text) => values::time(text, self.tz, now).context("--ends")?,
            None => values::later(starts_at, self.lasts).context("--for")?,
        };
        ensure!(starts_at < ends_at, "the sale must end after it starts");
        ensure!(now < ends_at, "the sale would have ended already, at {ends_at}");
        let mut sale = json!({
            "currency": self.currency, "starts_at": starts_at, "ends_at": ends_at,
            "time_zone": self.tz.map(Zone::name), "max_quantity": self.max_quantity,
            "pay_within_secs": self.pay_within.map(|time| time.num_seconds()),
            "visibility": self.visibility, "send_mail": !self.no_mail, "reference": self.reference,
        });
        sale["packet_total"] =
            json!(self.amount(self.red_packet.as_deref()).context("--red-packet")?);
        sale["kind"] = json!(
            self.red_packet.as_ref().map(|_| "red_packet").or(self.raffle.then_some("raffle"))
        );
        sale["codes"] = json!(self.codes);
        if self.drand {
            sale["randomness"] = json!("drand");
        }
        for (name, rule) in self
            .rules
            .fields(&Value::Null, self.tz)?
            .into_iter()
            .chain(self.setting.fields(&Value::Null, self.tz)?)
        {
            sale[name] = rule;
        }
        if let Some(checkout) = self.checkout.edit(&Value::Null, &self.currency)? {
            sale["checkout"] = checkout;
        }
        let price = self.amount(self.price.as_deref()).context("--price")?;
        let list_price = self.amount(self.list_price.as_deref()).context("--list-price")?;
        if self.variant.is_empty() {
            (sale["price"], sale["list_price"]) = (json!(price), json!(list_price));
            (sale["stock"], sale["sku"]) = (json!(self.stock), json!(self.sku));
        } else {
            let variants = self.variant.iter().map(|text| {
                self.parse_variant(text, price, list_price)
                    .with_context(|| format!("--variant {text}"))
            });
            sale["variants"] = variants.collect::<anyhow::Result<Value>>()?;
        }
        Ok(sale)
    }

    fn amount(&self, text: Option<&str>) -> anyhow::Result<Option<i64>> {
        text.map(|text| values::amount(text, &self.currency)).transpose()
    }

    fn parse_variant(
        &self,
        text: &str,
        price: Option<i64>,
        list_price: Option<i64>,
    ) -> anyhow::Result<Value> {
        let form = "write NAME=STOCK or NAME=STOCK@PRICE";
        let (name, rest) = text.rsplit_once('=').context(form)?;
        let (stock, own_price) =
            rest.split_once('@').map_or((rest, None), |(stock, price)| (stock, Some(price)));
        let stock: u64 = values::count(stock).context(form)?;
        let price = self
            .amount(own_price)?
            .or(price)
            .context("give it a price after an @, or use --price")?;
        Ok(json!({ "name": name.trim(), "stock": stock, "price": price, "list_price": list_price }))
    }
}
