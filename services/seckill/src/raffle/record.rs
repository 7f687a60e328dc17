//! A drawn raffle's public data.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, bail, ensure};
use seckill_order::raffle::{
    drand,
    recipe::{self, Draw, Ticket},
};
use serde::{Deserialize, Serialize};

/// Ids are strings, as in the API.
#[derive(Serialize, Deserialize)]
pub struct Record {
    sale_id: String,
    pub seed_hash: String,
    seed: String,
    pub entries_hash: String,
    prizes: Vec<Prize>,
    tickets: Vec<Listed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beacon: Option<Beacon>,
}

#[derive(Serialize, Deserialize)]
pub struct Beacon {
    pub round: u64,
    signature: String,
}

#[derive(Serialize, Deserialize)]
struct Prize {
    variant_id: String,
    units: u32,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    ticket: String,
    variant_id: String,
    quantity: u32,
    won: u32,
}

fn number(id: &str) -> anyhow::Result<i64> {
    id.parse().ok().with_context(|| format!("{id:?} is not an id"))
}

impl Record {
    /// PowerShell's `>` writes UTF-16, with a byte order mark.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Ok(serde_json::from_str(&seckill_text::encoding::utf8(&std::fs::read(path)?)?)?)
    }

    pub fn verify(&self) -> anyhow::Result<Draw> {
        ensure!(
            recipe::seed_hash(&self.seed) == self.seed_hash,
            "the seed does not have the published hash"
        );
        let (mut tickets, mut published) = (Vec::new(), HashMap::new());
        for Listed { ticket, variant_id, quantity, won } in &self.tickets {
            let ticket = Ticket {
                number: number(ticket)?,
                variant_id: number(variant_id)?,
                quantity: (*quantity).into(),
            };
            if published.insert(ticket.number, i64::from(*won)).is_some() {
                bail!("ticket {} is in the list twice", ticket.number);
            }
            tickets.push(ticket);
        }
        let prizes = self.prizes.iter().map(|prize| {
            Ok(seckill_proto::Prize {
                variant_id: number(&prize.variant_id)?,
                units: prize.units.into(),
            })
        });
        let mut seed = self.seed.clone();
        if let Some(Beacon { round, signature }) = &self.beacon {
            let beacon = seckill_domain::Beacon { round: *round, signature: signature.clone() };
            seed = recipe::with_beacon(&seed, &drand::randomness(&beacon)?);
        }
        let draw = recipe::draw(&seed, tickets, &prizes.collect::<anyhow::Result<Vec<_>>>()?);
        ensure!(
            draw.entries_hash == self.entries_hash,
            "the list of tickets does not have the published hash"
        );
        for (Ticket { number, .. }, won) in &draw.results {
            let listed = published.get(number).unwrap_or(&0);
            ensure!(
                listed == won,
                "ticket {number} wins {won}, and is published as winning {listed}"
            );
        }
        Ok(draw)
    }
}
