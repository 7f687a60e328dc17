//! The shop's block list. Each gateway has it in memory, so that it costs a purchase no call.

use std::{collections::HashSet, sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use seckill_domain::{
    Buyer,
    mailbox::{self, MailboxKey},
};
use seckill_platform::retry;
use tokio::sync::Mutex;

use crate::backends::{Unavailable, order_client::OrderClient};

const READ_EVERY: Duration = Duration::from_secs(1);

pub struct ShopBlocks {
    keys: ArcSwap<HashSet<MailboxKey>>,
    /// Locked while the list is read, so that an older reading cannot overtake a newer one.
    version: Mutex<i64>,
    order_client: OrderClient,
}

impl ShopBlocks {
    pub fn new(order_client: OrderClient) -> Self {
        Self { keys: ArcSwap::default(), version: Mutex::default(), order_client }
    }

    pub fn has(&self, buyer: &Buyer) -> bool {
        let keys = self.keys.load();
        !keys.is_empty() && mailbox::keys_of(buyer).any(|key| keys.contains(&key))
    }

    pub async fn refresh(&self) -> Result<(), Unavailable> {
        let mut known = self.version.lock().await;
        if let Some((version, keys)) = self.order_client.shop_blocks(*known).await? {
            self.keys.store(keys.into());
            *known = version;
        }
        Ok(())
    }

    pub async fn keep_fresh(self: Arc<Self>) {
        let step = || async { self.refresh().await.map(|()| false) };
        retry::keep_working("the shop's block list", READ_EVERY, step).await;
    }
}
