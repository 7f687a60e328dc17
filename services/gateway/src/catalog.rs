//! The sales in memory, each with its desk. One call a few times a second keeps them all fresh.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::RwLock;
use seckill_platform::{clock, retry::Outage};
use seckill_proto::{GetSalesRequest, ListCurrentSalesRequest, MAX_PAGE, Sale};
use tokio::{
    sync::{Mutex, SetOnce},
    task::{AbortHandle, JoinSet},
    time::Instant,
};

use crate::{
    Unavailable,
    batcher::Batcher,
    desk::{Desk, Parts},
};

const REFRESH_EVERY: Duration = Duration::from_millis(200);
/// However many unknown ids are asked for, the database is asked no more often than this.
const FETCH_AT_MOST_EVERY: Duration = Duration::from_millis(50);
/// For a sale that is long over and was fetched because somebody asked for it.
const KEEP_OLD_SALE_FOR: Duration = Duration::from_secs(60);

pub struct Catalog {
    parts: Arc<Parts>,
    desks: RwLock<HashMap<i64, Arc<Desk>>>,
    loaded: SetOnce<()>,
    misses: Batcher<i64, Option<Arc<Desk>>>,
    next_fetch: Mutex<Instant>,
}

/// The tasks that tend the desks.
#[derive(Default)]
struct Followers {
    tasks: JoinSet<()>,
    by_sale: HashMap<i64, AbortHandle>,
}

impl Catalog {
    pub fn new(parts: Parts) -> Self {
        Self {
            parts: Arc::new(parts),
            desks: RwLock::default(),
            loaded: SetOnce::new(),
            misses: Batcher::new("find sales"),
            next_fetch: Mutex::new(Instant::now()),
        }
    }

    pub async fn loaded(&self) {
        self.loaded.wait().await;
    }

    /// An id that is not in memory may be a sale made a moment ago, or one long over.
    pub async fn desk(self: &Arc<Self>, sale_id: i64) -> Result<Option<Arc<Desk>>, Unavailable> {
        match self.in_memory(sale_id) {
            Some(desk) => Ok(Some(desk)),
            None => self.misses.enqueue(sale_id, self, Self::find).answer().await,
        }
    }

    pub fn desks(&self) -> Result<Vec<Arc<Desk>>, Unavailable> {
        if !self.loaded.initialized() {
            return Err(Unavailable::new("the catalog is not loaded yet", "starting"));
        }
        Ok(self.desks.read().values().cloned().collect())
    }

    /// Takes in a sale as the order service has just given it.
    pub fn learn(&self, sale: Sale) -> Arc<Desk> {
        let mut desks = self.desks.write();
        if let Some(desk) = desks.get(&sale.id) {
            desk.update(sale);
            return desk.clone();
        }
        let desk = Arc::new(Desk::new(sale, self.parts.clone()));
        desks.insert(desk.sale_id(), desk.clone());
        desk
    }

    /// Ends only if a follower panics.
    pub async fn keep_fresh(self: Arc<Self>) {
        let (mut followers, mut outage) = (Followers::default(), Outage::of("the catalog"));
        loop {
            outage.observe(self.refresh(&mut followers).await);
            // Also after a failure: a desk that was learnt a moment before it must be swept.
            for (id, desk) in self.desks.read().iter() {
                followers
                    .by_sale
                    .entry(*id)
                    .or_insert_with(|| followers.tasks.spawn(desk.clone().tend()));
            }
            while let Some(ended) = followers.tasks.try_join_next() {
                if ended.is_err_and(|error| error.is_panic()) {
                    return;
                }
            }
            tokio::time::sleep(REFRESH_EVERY).await;
        }
    }

    async fn refresh(&self, followers: &mut Followers) -> Result<(), Unavailable> {
        // Read first: a version that is learnt during the call may well be above the list's.
        let known: Vec<_> =
            self.desks.read().values().map(|desk| (desk.clone(), desk.offer())).collect();
        self.parts.metrics.backlog.set(known.iter().map(|(desk, _)| desk.backlog()).sum());
        let busy_sales = known.iter().filter(|(desk, _)| desk.backlog() > 0).count();
        self.parts.busy_sales.store(busy_sales as u32, Ordering::Relaxed);
        let listed =
            self.parts.upstream.catalog().list_current_sales(ListCurrentSalesRequest {}).await;
        let current: HashMap<_, _> =
            listed?.into_inner().sales.into_iter().map(|sale| (sale.id, sale)).collect();

        for (desk, offer) in known {
            match current.get(&desk.sale_id()) {
                Some(listed) if listed.version < offer.sale.version => {
                    desk.pause_restored(offer.sale.version).await?
                }
                Some(_) => {}
                None => {
                    let has_vanished = clock::now_ms() < offer.sale.current_until_ms;
                    if has_vanished || (desk.is_retired() && desk.age() > KEEP_OLD_SALE_FOR) {
                        self.desks.write().remove(&desk.sale_id());
                        followers.by_sale.remove(&desk.sale_id()).inspect(AbortHandle::abort);
                    }
                }
            }
        }
        let changed = current.values().filter(|sale| {
            self.in_memory(sale.id).is_none_or(|desk| desk.offer().sale.version < sale.version)
        });
        self.fetch(changed.map(|sale| sale.id).collect()).await?;

        for sale in current.values() {
            self.in_memory(sale.id).inspect(|desk| desk.note_log_head(sale.log_head));
        }
        let _ = self.loaded.set(());
        Ok(())
    }

    async fn find(self: Arc<Self>, ids: Vec<i64>) -> Result<Vec<Option<Arc<Desk>>>, Unavailable> {
        let missing: Vec<i64> =
            ids.iter().copied().filter(|id| self.in_memory(*id).is_none()).collect();
        if !missing.is_empty() {
            let mut next_fetch = self.next_fetch.lock().await;
            tokio::time::sleep_until(*next_fetch).await;
            *next_fetch = Instant::now() + FETCH_AT_MOST_EVERY;
            self.fetch(missing).await?;
        }
        Ok(ids.into_iter().map(|id| self.in_memory(id)).collect())
    }

    async fn fetch(&self, ids: Vec<i64>) -> Result<(), Unavailable> {
        for page in ids.chunks(MAX_PAGE) {
            let request = GetSalesRequest { ids: page.to_vec() };
            for sale in self.parts.upstream.catalog().get_sales(request).await?.into_inner().sales {
                self.learn(sale);
            }
        }
        Ok(())
    }

    pub fn in_memory(&self, sale_id: i64) -> Option<Arc<Desk>> {
        self.desks.read().get(&sale_id).cloned()
    }
}
