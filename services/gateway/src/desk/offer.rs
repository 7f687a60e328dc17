//! A sale as buyers find it at one moment.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use axum::http::HeaderValue;
use bytes::Bytes;
use seckill_proto::{Eligibility, Rules, Sale, Terms, Variant, waiting_list_end_ms};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SaleState {
    Upcoming,
    Open,
    SoldOut,
    Paused,
    Ended,
}

/// A response that is the same for everybody.
#[derive(Clone)]
pub struct Rendered {
    pub body: Bytes,
    pub etag: HeaderValue,
}

impl Rendered {
    /// The ETag is a hash of the body, so all gateways agree on it.
    pub fn new(body: Bytes) -> Self {
        let etag = format!("\"{}\"", &blake3::hash(&body).to_hex()[..24]);
        Self { body, etag: HeaderValue::try_from(etag).unwrap_or(HeaderValue::from_static("\"\"")) }
    }
}

/// Never changed, only replaced, so what is rendered from it stays true.
pub struct Offer {
    pub sale: Arc<Sale>,
    pub terms: Terms,
    pub rules: Rules,
    /// From the gate, while it is open and within reach.
    pub(super) counters: Option<Vec<i64>>,
    /// By state, the one thing that changes with time alone.
    rendered: [OnceLock<Rendered>; 5],
}

impl Offer {
    pub fn new(sale: Arc<Sale>, counters: Option<Vec<i64>>) -> Self {
        let terms = sale.terms.clone().unwrap_or_default();
        let rules = terms.rules.clone().unwrap_or_default();
        Self { sale, terms, rules, counters, rendered: Default::default() }
    }

    pub fn variant(&self, id: i64) -> Option<&Variant> {
        self.sale.variants.iter().find(|variant| variant.id == id)
    }

    /// Each variant with its units on sale: the gate's figure, or else the database's.
    pub fn remaining(&self) -> impl Iterator<Item = (&Variant, i64)> {
        self.sale.variants.iter().enumerate().map(|(index, variant)| {
            let counter = self.counters.as_ref().and_then(|counters| counters.get(index));
            (variant, counter.copied().unwrap_or(variant.available).max(0))
        })
    }

    /// Of one variant, or of all.
    pub fn units_left(&self, variant_id: Option<i64>) -> i64 {
        let wanted =
            self.remaining().filter(|(variant, _)| variant_id.is_none_or(|id| id == variant.id));
        wanted.map(|(_, units)| units).sum()
    }

    pub fn eligibility(&self) -> Cow<'_, Eligibility> {
        self.rules.eligibility.as_ref().map_or_else(Cow::default, Cow::Borrowed)
    }

    /// Whether anybody who is signed in gets a pass just by asking.
    pub fn is_open_to_all(&self) -> bool {
        !self.screens_buyers() && self.rules.waiting_room.is_none()
    }

    pub fn screens_buyers(&self) -> bool {
        self.rules.challenge_work > 0 || self.rules.eligibility.is_some() || self.sale.blocked > 0
    }

    pub fn serves_waiting_list(&self, now_ms: i64) -> bool {
        let Terms { ends_at_ms, pay_within_secs, .. } = self.terms;
        self.rules.waiting_list
            && now_ms < waiting_list_end_ms(ends_at_ms, pay_within_secs, self.sale.raffle.as_ref())
    }

    /// Why nothing can be bought, whatever the stock.
    pub fn closed(&self, now_ms: i64) -> Option<SaleState> {
        if now_ms >= self.terms.ends_at_ms {
            Some(SaleState::Ended)
        } else if self.sale.paused {
            Some(SaleState::Paused)
        } else if now_ms < self.terms.starts_at_ms {
            Some(SaleState::Upcoming)
        } else {
            None
        }
    }

    pub fn state(&self, now_ms: i64) -> SaleState {
        self.closed(now_ms).unwrap_or_else(|| {
            if self.units_left(None) > 0 { SaleState::Open } else { SaleState::SoldOut }
        })
    }

    pub fn rendered(&self, now_ms: i64, render: impl FnOnce(SaleState) -> Rendered) -> &Rendered {
        let state = self.state(now_ms);
        self.rendered[state as usize].get_or_init(|| render(state))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sale_is_open_from_its_start_up_to_its_end_while_units_are_left() {
        let sale = Arc::new(Sale {
            terms: Some(Terms { starts_at_ms: 100, ends_at_ms: 200, ..Terms::default() }),
            variants: vec![Variant { available: 1, ..Variant::default() }],
            ..Sale::default()
        });
        let states = [99, 100, 199, 200].map(|now| Offer::new(sale.clone(), None).state(now));
        use SaleState::*;
        assert_eq!(states, [Upcoming, Open, Open, Ended]);

        let overdrawn = Offer::new(sale, Some(vec![-2]));
        assert_eq!(overdrawn.state(150), SoldOut);
        assert_eq!(overdrawn.remaining().next().unwrap().1, 0);
    }
}
