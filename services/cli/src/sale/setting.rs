//! The flags that place a sale in a campaign and in time and word its page, which `create` and `edit` share.

use anyhow::{Context, ensure};
use chrono::Utc;
use seckill_text::{values, zone::Zone};
use serde_json::{Map, Value, json};

const OFF: &str = "off";

#[derive(clap::Args)]
#[command(next_help_heading = "Drops and events")]
pub struct SettingArgs {
    /// The id of its campaign, or off
    #[arg(long, value_name = "ID")]
    campaign: Option<String>,
    /// From when the lists `invited` and `access` can buy, or off
    #[arg(long, value_name = "WHEN")]
    presale: Option<String>,
    /// When the event that its tickets are for begins, or off
    #[arg(long, value_name = "WHEN")]
    event: Option<String>,
    /// When that event ends
    #[arg(long, value_name = "WHEN")]
    event_ends: Option<String>,
    /// Where it is
    #[arg(long)]
    venue: Option<String>,
    /// Your word for the variants, such as Size; empty removes it
    #[arg(long, value_name = "WORD")]
    variant_label: Option<String>,
    /// How its page reads the descriptions
    #[arg(long, value_parser = ["plain", "markdown"])]
    description_format: Option<String>,
}

impl SettingArgs {
    /// The API replaces an event whole, so what no flag names comes from `sale`.
    pub fn fields(&self, sale: &Value, zone: Option<Zone>) -> anyhow::Result<Map<String, Value>> {
        let time = |flag: &'static str, text: &str| {
            values::time(text, zone, Utc::now()).map(|time| json!(time)).context(flag)
        };
        let mut fields = Map::new();
        for (name, text) in [
            ("variant_label", &self.variant_label),
            ("description_format", &self.description_format),
        ] {
            fields.extend(text.as_ref().map(|text| (name.into(), json!(text))));
        }
        fields.extend(
            self.campaign
                .as_ref()
                .map(|id| ("campaign_id".into(), json!((id != OFF).then_some(id)))),
        );
        if let Some(text) = &self.presale {
            let presale = if text == OFF {
                Value::Null
            } else {
                json!({ "starts_at": time("--presale", text)? })
            };
            fields.insert("presale".into(), presale);
        }
        if self.event.as_deref() == Some(OFF) {
            fields.insert("event".into(), Value::Null);
        } else if self.event.is_some() || self.event_ends.is_some() || self.venue.is_some() {
            let mut event = sale["event"].as_object().cloned().unwrap_or_default();
            for (name, flag, text) in [
                ("starts_at", "--event", &self.event),
                ("ends_at", "--event-ends", &self.event_ends),
            ] {
                event.extend(
                    text.as_deref()
                        .map(|text| time(flag, text))
                        .transpose()?
                        .map(|time| (name.into(), time)),
                );
            }
            event.extend(self.venue.as_ref().map(|venue| ("venue".into(), json!(venue))));
            ensure!(event.contains_key("starts_at"), "--event: say when the event begins");
            fields.insert("event".into(), event.into());
        }
        Ok(fields)
    }
}
