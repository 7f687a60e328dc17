//! The flags for a sale's optional rules, which `create` and `edit` share.

use anyhow::{Context, ensure};
use chrono::{TimeDelta, Utc};
use seckill_text::{values, zone::Zone};
use serde_json::{Map, Value, json};

const OFF: &str = "off";
const DEFAULT_CAPTCHA_WORK: u32 = 20_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Fairness")]
pub struct RuleArgs {
    /// A proof of work before the pass; 0 is off [default work: 2000]
    #[arg(long, value_name = "WORK", value_parser = values::count::<u32>)]
    challenge: Option<Option<u32>>,

    /// Make the challenge a picture; its work is then for buyers who cannot see it [default work: 20000]
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    captcha: Option<bool>,

    /// A waiting room that gives out this many passes a second; 0 is off [default rate: 200]
    #[arg(long, value_name = "RATE", value_parser = values::count::<u32>)]
    waiting_room: Option<Option<u32>>,

    /// How long the room keeps a unit for a buyer who has had a pass [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    turn: Option<TimeDelta>,

    /// Offer freed units to those who wait, in order
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    waiting_list: Option<bool>,

    /// Only buyers whose address is verified
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    verified_only: Option<bool>,

    /// One buyer for each mailbox, whatever its plus-tags and Gmail's dots
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    one_per_mailbox: Option<bool>,

    /// Only buyers on the invitation list; `seckill lists add` fills it
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    invited_only: Option<bool>,

    /// Only accounts that were made before this time, or off
    #[arg(long, value_name = "WHEN")]
    accounts_before: Option<String>,

    /// Only buyers whose JWT has this claim, or off
    #[arg(long, value_name = "NAME=VALUE")]
    require_claim: Option<String>,

    /// No further order for a buyer who has let this many expire; 0 is off
    #[arg(long, value_name = "N", value_parser = values::count::<u32>)]
    max_lapses: Option<u32>,
}

impl RuleArgs {
    /// The fields to send. The API replaces a rule whole, so what no flag names comes from `sale`.
    /// That stays JSON, so that the fields of a newer gateway are sent back too.
    pub fn fields(&self, sale: &Value, zone: Option<Zone>) -> anyhow::Result<Map<String, Value>> {
        let mut fields = Map::new();
        let mut room = sale["waiting_room"].clone();
        if let Some(rate) = self.waiting_room {
            room = switched(room, "passes_per_sec", rate);
        }
        if let Some(turn) = self.turn {
            ensure!(room.is_object(), "--turn: it needs a waiting room");
            room["turn_secs"] = json!(turn.num_seconds());
        }
        if self.waiting_room.is_some() || self.turn.is_some() {
            fields.insert("waiting_room".into(), room);
        }
        let mut challenge = sale["challenge"].clone();
        if let Some(is_on) = self.captcha.filter(|is_on| *is_on != (challenge["kind"] == "image")) {
            // Neither way may weaken the proof of work.
            let work =
                challenge["work"].as_i64().filter(|work| *work > i64::from(DEFAULT_CAPTCHA_WORK));
            challenge = if is_on { json!({ "kind": "image" }) } else { json!({}) };
            work.into_iter().for_each(|work| challenge["work"] = work.into());
        }
        if let Some(work) = self.challenge {
            challenge = switched(challenge, "work", work);
        }
        if self.challenge.is_some() || self.captcha.is_some() {
            fields.insert("challenge".into(), challenge);
        }
        fields.extend(self.waiting_list.map(|is_on| ("waiting_list".into(), json!(is_on))));

        let changes = self.eligibility(zone)?;
        if !changes.is_empty() {
            let mut eligibility = sale["eligibility"].as_object().cloned().unwrap_or_default();
            eligibility.extend(changes);
            fields.insert("eligibility".into(), eligibility.into());
        }
        Ok(fields)
    }

    fn eligibility(&self, zone: Option<Zone>) -> anyhow::Result<Map<String, Value>> {
        let before = self.accounts_before.as_deref().map(|text| match text {
            OFF => Ok(Value::Null),
            _ => values::time(text, zone, Utc::now())
                .map(|time| json!(time))
                .context("--accounts-before"),
        });
        let claim = self.require_claim.as_deref().map(|text| match text.split_once('=') {
            Some((name, value)) => Ok(json!({ "name": name, "value": value })),
            None => (text == OFF)
                .then_some(Value::Null)
                .context("--require-claim: write NAME=VALUE, or off"),
        });
        let changes = [
            ("verified_email", self.verified_only.map(Value::from)),
            ("one_per_mailbox", self.one_per_mailbox.map(Value::from)),
            ("invited", self.invited_only.map(Value::from)),
            ("account_before", before.transpose()?),
            ("claim", claim.transpose()?),
            ("max_lapses", self.max_lapses.map(|most| json!((most > 0).then_some(most)))),
        ];
        Ok(changes
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect())
    }
}

/// A rule after a flag that has a figure, 0 or nothing.
fn switched(before: Value, field: &str, figure: Option<u32>) -> Value {
    let mut rule = if before.is_object() { before } else { json!({}) };
    match figure {
        Some(0) => return Value::Null,
        Some(figure) => rule[field] = json!(figure),
        None => {}
    }
    rule
}
