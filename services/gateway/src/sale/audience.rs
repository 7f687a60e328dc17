//! What buyers ask of a sale before its start, batched: reminders, and the check of access codes.

use std::sync::Arc;

use seckill_domain::{BuyerKey, codes::as_access_code};

use super::context::SaleContext;
use crate::backends::{Unavailable, batcher::Batcher, order_client::ReminderChange};

pub struct Audience {
    context: Arc<SaleContext>,
    changing: Batcher<ReminderChange, ()>,
    finding: Batcher<BuyerKey, bool>,
    checking: Batcher<String, bool>,
}

impl Audience {
    pub(super) fn new(context: Arc<SaleContext>) -> Self {
        Self {
            context,
            changing: Batcher::new("change reminders"),
            finding: Batcher::new("find reminders"),
            checking: Batcher::new("check access codes"),
        }
    }

    pub async fn change_reminder(&self, change: ReminderChange) -> Result<(), Unavailable> {
        let change_all = |context: Arc<SaleContext>, changes: Vec<_>| async move {
            let done = vec![(); changes.len()];
            context.deps.order_client.change_reminders(context.id(), changes).await.map(|()| done)
        };
        self.changing.enqueue(change, &self.context, change_all).answer().await
    }

    pub async fn has_reminder(&self, buyer_key: BuyerKey) -> Result<bool, Unavailable> {
        let find_all = |context: Arc<SaleContext>, keys: Vec<BuyerKey>| async move {
            context.deps.order_client.have_reminders(context.id(), &keys).await
        };
        self.finding.enqueue(buyer_key, &self.context, find_all).answer().await
    }

    pub async fn is_access_code(&self, typed: &str) -> Result<bool, Unavailable> {
        let check_all = |context: Arc<SaleContext>, codes| async move {
            context.deps.order_client.are_access_codes(context.id(), codes).await
        };
        self.checking.enqueue(as_access_code(typed), &self.context, check_all).answer().await
    }
}
