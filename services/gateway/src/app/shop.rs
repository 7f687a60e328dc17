//! The shop's profile as a gateway has it: the settings, laid over what operators have saved.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use seckill_domain::{Refusal, ShopProfile};
use seckill_platform::retry;
use tokio::sync::Mutex;

use super::error::Result;
use crate::backends::{Unavailable, order_client::OrderClient};

const READ_EVERY: Duration = Duration::from_secs(2);

pub struct Shop {
    pub settings: ShopProfile,
    current: ArcSwap<ShopProfile>,
    order_client: OrderClient,
    /// So that an older reading cannot overtake a change.
    asking: Mutex<()>,
}

impl Shop {
    pub fn new(settings: ShopProfile, order_client: OrderClient) -> Self {
        Self {
            current: ArcSwap::from_pointee(settings.clone()),
            settings,
            order_client,
            asking: Mutex::default(),
        }
    }

    /// The same pointer for as long as nothing changes.
    pub fn profile(&self) -> Arc<ShopProfile> {
        self.current.load_full()
    }

    fn take_in(&self, saved: ShopProfile) {
        let profile = self.settings.over(saved);
        if profile != **self.current.load() {
            self.current.store(profile.into());
        }
    }

    pub async fn refresh(&self) -> std::result::Result<(), Unavailable> {
        let _asking = self.asking.lock().await;
        self.take_in(self.order_client.profile().await?);
        Ok(())
    }

    pub async fn keep_fresh(self: Arc<Self>) {
        retry::keep_working("the shop's profile", READ_EVERY, || async {
            self.refresh().await.map(|()| false)
        })
        .await;
    }

    /// A field may be sent with the value that its setting gives, so that what was read can be sent back.
    pub async fn change(&self, operator: String, mut change: ShopProfile) -> Result<()> {
        for (field, fixed) in &self.settings.0 {
            if change.0.remove(field).is_some_and(|text| text != *fixed) {
                let detail =
                    format!("{}: a setting gives it, so change or remove that", field.name());
                return Err(Refusal::conflict("set_by_setting", detail).into());
            }
        }
        let _asking = self.asking.lock().await;
        self.take_in(self.order_client.change_profile(operator, change).await?);
        Ok(())
    }
}
