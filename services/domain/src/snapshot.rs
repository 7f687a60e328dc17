//! A sale as buyers find it at one moment.

use std::sync::Arc;

use crate::{
    billing,
    ids::VariantId,
    order::{Order, Reservation},
    refusal::Refusal,
    rules::Rules,
    sale::{Sale, Terms, Variant},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaleState {
    Upcoming,
    Open,
    SoldOut,
    Paused,
    Ended,
}

impl SaleState {
    /// What a buyer is told who gets nothing from a sale in this state.
    pub fn refusal(self) -> Refusal {
        match self {
            Self::Upcoming => Refusal::conflict("not_started", "the sale has not started"),
            Self::Paused => Refusal::conflict("paused", "the sale is paused"),
            Self::Ended => Refusal::conflict("ended", "the sale has ended"),
            Self::Open | Self::SoldOut => Refusal::conflict("sold_out", "no unit is left"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct SaleSnapshot {
    pub sale: Arc<Sale>,
    /// The gate's count of each variant's units on sale, while the gate is open and within reach.
    pub counters: Option<Vec<i64>>,
}

impl From<Sale> for SaleSnapshot {
    fn from(sale: Sale) -> Self {
        Self { sale: Arc::new(sale), counters: None }
    }
}

impl SaleSnapshot {
    pub fn terms(&self) -> &Terms {
        &self.sale.terms
    }

    pub fn rules(&self) -> &Rules {
        &self.sale.terms.rules
    }

    /// Each variant with its units on sale: the gate's figure, or else the database's.
    pub fn remaining(&self) -> impl Iterator<Item = (&Variant, i64)> {
        self.sale.variants.iter().enumerate().map(|(index, variant)| {
            let counter = self.counters.as_ref().and_then(|counters| counters.get(index));
            let units = counter.copied().unwrap_or(variant.available).max(0);
            (variant, if self.rules().off_sale.contains(&variant.id) { 0 } else { units })
        })
    }

    /// Of one variant, or of all.
    pub fn units_left(&self, variant_id: Option<VariantId>) -> i64 {
        let wanted =
            self.remaining().filter(|(variant, _)| variant_id.is_none_or(|id| id == variant.id));
        wanted.map(|(_, units)| units).sum()
    }

    /// Why nothing can be bought, whatever the stock.
    pub fn closed(&self, now_ms: i64) -> Option<SaleState> {
        if now_ms >= self.terms().ends_at_ms {
            Some(SaleState::Ended)
        } else if self.sale.paused {
            Some(SaleState::Paused)
        } else if now_ms < self.terms().opens_at_ms() {
            Some(SaleState::Upcoming)
        } else {
            None
        }
    }

    /// Whether it is open, but not yet to everybody.
    pub fn is_in_presale(&self, now_ms: i64) -> bool {
        now_ms < self.terms().starts_at_ms && self.closed(now_ms).is_none()
    }

    /// As the public finds it.
    pub fn state(&self, now_ms: i64) -> SaleState {
        self.closed(now_ms).unwrap_or_else(|| {
            if self.is_in_presale(now_ms) {
                SaleState::Upcoming
            } else if self.units_left(None) > 0 {
                SaleState::Open
            } else {
                SaleState::SoldOut
            }
        })
    }

    pub fn queued_order(&self, reservation: Reservation) -> Order {
        let variant = self.sale.variant(reservation.variant_id);
        let mut order = reservation.into_queued_order(self.sale.id);
        if let Some(variant) = variant {
            (order.sku, order.variant_name) = (variant.sku.clone(), variant.name.clone());
            order.item_name.clone_from(&self.sale.item_of(variant).name);
        }
        order.total.currency.clone_from(&self.terms().currency);
        self.rules().checkout.as_ref().inspect(|terms| billing::start(&mut order, terms));
        order
    }
}

#[cfg(test)]
mod tests {
    use super::{SaleState::*, *};

    #[test]
    fn a_sale_is_open_from_its_start_up_to_its_end_while_units_are_left() {
        let snapshot = SaleSnapshot::from(Sale {
            terms: Terms { starts_at_ms: 100, ends_at_ms: 200, ..Terms::default() },
            variants: vec![Variant { available: 1, ..Variant::default() }],
            ..Sale::default()
        });
        let states = [99, 100, 199, 200].map(|now| snapshot.state(now));
        assert_eq!(states, [Upcoming, Open, Open, Ended]);

        let overdrawn = SaleSnapshot { counters: Some(vec![-2]), ..snapshot };
        assert_eq!(overdrawn.state(150), SoldOut);
        assert_eq!(overdrawn.remaining().next().unwrap().1, 0);
    }
}
