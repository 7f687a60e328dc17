//! What the parts of one sale's runtime share: which sale it is, and how it stands now.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use seckill_domain::{OrderId, Sale, SaleChange, SaleId, SaleSnapshot};
use seckill_platform::clock;

use super::{deps::SaleDeps, snapshot::CachedSnapshot};
use crate::backends::{Unavailable, gate::GateId};

/// For this long before its start and after its end, a sale is watched as closely as an open one.
const MARGIN: Duration = Duration::from_secs(10);
/// Longer than a pass is good, so that whoever has one still finds their order at the gate.
const LONG_OVER_AFTER: Duration = Duration::from_secs(15 * 60);

pub struct SaleContext {
    pub deps: Arc<SaleDeps>,
    id: SaleId,
    /// With the version of the sale that it was made from.
    gate_id: ArcSwap<(i64, Arc<GateId>)>,
    snapshot: ArcSwap<CachedSnapshot>,
}

fn gate_id_of(sale: &Sale) -> Arc<(i64, Arc<GateId>)> {
    let variant_ids = sale.variants.iter().map(|variant| variant.id.0).collect();
    Arc::new((sale.version, Arc::new(GateId { sale_id: sale.id.0, variant_ids })))
}

impl SaleContext {
    pub fn new(sale: Sale, deps: Arc<SaleDeps>) -> Self {
        Self {
            deps,
            id: sale.id,
            gate_id: ArcSwap::new(gate_id_of(&sale)),
            snapshot: ArcSwap::from_pointee(SaleSnapshot::from(sale).into()),
        }
    }

    pub fn id(&self) -> SaleId {
        self.id
    }

    /// It changes with the sale's variants, so get it anew for each call.
    pub fn gate_id(&self) -> Arc<GateId> {
        self.gate_id.load().1.clone()
    }

    /// For a variant that the gate or the log has, and that the registry has not heard of yet.
    pub async fn reload(&self) -> Result<(), Unavailable> {
        self.deps
            .order_client
            .sales(&[self.id])
            .await?
            .into_iter()
            .for_each(|sale| self.update(sale));
        Ok(())
    }

    pub fn snapshot(&self) -> Arc<CachedSnapshot> {
        self.snapshot.load_full()
    }

    /// Answers from the order service can overtake each other; the newest version stays.
    pub fn update(&self, sale: Sale) {
        // First, so that the gate is never asked for a variant that its id lacks.
        let new = gate_id_of(&sale);
        self.gate_id.rcu(|old| if old.0 < new.0 { &new } else { old }.clone());
        let sale = Arc::new(sale);
        self.snapshot.rcu(|old| {
            if old.sale.version >= sale.version {
                return old.clone();
            }
            Arc::new(SaleSnapshot { sale: sale.clone(), counters: old.counters.clone() }.into())
        });
    }

    /// Does nothing if the database has a later version, as it has once an operator has resumed.
    pub(super) async fn pause_restored(&self, seen_version: i64) -> Result<(), Unavailable> {
        let halt = SaleChange::Halt { seen_version };
        let sale_id = self.id();
        let sale = self.deps.order_client.change_sale("system".into(), sale_id, halt).await?;
        if sale.paused {
            self.deps.metrics.halts.inc();
            tracing::error!(
                sale_id = sale_id.0,
                "the database has lost changes to this sale, so it is paused; \
                 check its orders, then run `seckill sale resume {sale_id}`"
            );
        }
        self.update(sale);
        Ok(())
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
        (terms.opens_at_ms() - margin..terms.ends_at_ms + margin).contains(&now_ms)
    }

    /// From then on its gate is removed.
    pub fn is_long_over(&self) -> bool {
        clock::now_ms() - self.snapshot.load().terms().ends_at_ms > clock::millis(LONG_OVER_AFTER)
    }
}
