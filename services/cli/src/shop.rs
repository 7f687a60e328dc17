//! `seckill shop`: the shop's name, look and imprint, and its unused pictures.

use async_trait::async_trait;
use clap::Subcommand;
use seckill_api::{PictureNames, UnusedPictures};
use seckill_platform::api_client::{ApiClient, Method};
use serde_json::{Value, json};

use crate::{
    command::{Command, WithVerb},
    output::{self, cell, print_answer},
};

pub type Shop = WithVerb<Verb>;

#[derive(Subcommand)]
pub enum Verb {
    /// Show the shop's profile
    #[command(after_help = "Example:\n  seckill shop show")]
    Show,
    /// Change it; an empty value removes a field
    #[command(after_help = "Example:\n  seckill shop set name=Northlight accent_color=c2410c")]
    Set {
        /// A field that `shop show` lists, and its value
        #[arg(required = true, value_name = "FIELD=VALUE", value_parser = parse_pair)]
        fields: Vec<(String, String)>,
    },
    /// List the pictures that nothing uses
    #[command(after_help = "Example:\n  seckill shop unused-pictures --delete")]
    UnusedPictures {
        /// Delete them
        #[arg(long)]
        delete: bool,
    },
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it like name=Northlight")?;
    Ok((name.trim().replace('-', "_"), value.into()))
}

#[async_trait(?Send)]
impl Command for Shop {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let shop = match self.verb {
            Verb::Show => api.get("/admin/shop").await?,
            Verb::Set { fields } => {
                api.call(Method::PATCH, "/admin/shop", Some(&Value::from_iter(fields))).await?
            }
            Verb::UnusedPictures { delete } => {
                return unused_pictures(api, delete, self.json).await;
            }
        };
        print_answer(&shop, self.json, |shop: seckill_api::ShopView| {
            let fields = json!(shop.profile.unwrap_or_default());
            let line = |(name, value): (&String, &Value)| {
                let source = if shop.from_settings.contains(name) { "a setting" } else { "" };
                vec![name.clone(), cell(value), source.into()]
            };
            output::print_table(
                &["field", "value", "from"],
                fields.as_object().into_iter().flatten().map(line),
            )
        })
    }
}

async fn unused_pictures(api: &ApiClient, delete: bool, as_json: bool) -> anyhow::Result<()> {
    let mut answer = api.get("/admin/pictures/unused").await?;
    if delete {
        let UnusedPictures { items } = output::read(&answer)?;
        let names = PictureNames { names: items.into_iter().map(|it| it.name).collect() };
        answer = api.post("/admin/pictures/remove", &json!(names)).await?;
    }
    print_answer(&answer, as_json, |UnusedPictures { items }| {
        let heading = if delete { "deleted" } else { "unused" };
        output::print_table(
            &[heading, "bytes"],
            items.iter().map(|it| vec![cell(&it.url), cell(&it.bytes)]),
        )
    })
}
