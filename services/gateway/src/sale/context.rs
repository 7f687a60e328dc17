//! What the parts of one sale's runtime share: which sale it is, and how it stands now.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use seckill_domain::{OrderId, Sale, SaleId, SaleSnapshot};
use seckill_platform::clock;

use super::{deps::SaleDeps, snapshot::CachedSnapshot};
use crate::backends::{Unavailable, gate::GateId};

/// For this long before its start and after its end, a sale is watched as closely as an open one.
const MARGIN: Duration = Duration::from_secs(10);
/// Longer than a pass is good, so that whoever has one still finds their order at the gate.
const LONG_OVER_AFTER: Duration = Duration::from_secs(15 * 60);

pub struct SaleContext {
    pub deps: Arc<SaleDeps>,
    pub gate_id: GateId,
    snapshot: ArcSwap<CachedSnapshot>,
}

impl SaleContext {
    pub fn new(sale: Sale, deps: Arc<SaleDeps>) -> Self {
        let variant_ids = sale.variants.iter().map(|variant| variant.id.0).collect();
        Self {
            deps,
            gate_id: GateId { sale_id: sale.id.0, variant_ids },
            snapshot: ArcSwap::from_pointee(SaleSnapshot::from(sale).into()),
        }
    }

    pub fn id(&self) -> SaleId {
        SaleId(self.gate_id.sale_id)
    }

    pub fn snapshot(&self) -> Arc<CachedSnapshot> {
        self.snapshot.load_full()
    }

    /// Answers from the order service can overtake each other; the newest version stays.
    pub fn update(&self, sale: Sale) {
        let sale = Arc::new(sale);
        self.snapshot.rcu(|old| {
            if old.sale.version >= sale.version {
                return old.clone();
            }
            Arc::new(SaleSnapshot { sale: sale.clone(), counters: old.counters.clone() }.into())
        });
    }

    pub fn set_counters(&self, counters: Option<Vec<i64>>) {
        if self.snapshot.load().counters != counters {
            self.snapshot.rcu(|old| {
                CachedSnapshot::from(SaleSnapshot {
                    sale: old.sale.clone(),
                    counters: counters.clone(),
                })
            });
        }
    }

    pub fn new_order_id(&self, now_ms: i64) -> Result<OrderId, Unavailable> {
        self.deps.ids.next(now_ms).map(OrderId)
    }

    /// Whether the sale is open, or is about to be, or just was.
    pub fn is_active(&self, now_ms: i64) -> bool {
        let (snapshot, margin) = (self.snapshot.load(), clock::millis(MARGIN));
        let terms = snapshot.terms();
        (terms.starts_at_ms - margin..terms.ends_at_ms + margin).contains(&now_ms)
    }

    /// From then on its gate is removed.
    pub fn is_long_over(&self) -> bool {
        clock::now_ms() - self.snapshot.load().terms().ends_at_ms > clock::millis(LONG_OVER_AFTER)
    }
}
