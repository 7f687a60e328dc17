use std::{num::NonZeroU32, sync::Arc};

use seckill_platform::links::OrderKeys;

use super::sender::Sender;
use crate::mailer::Mailer;

pub struct MailSettings {
    pub mailer: Arc<dyn Mailer>,
    pub sender: Sender,
    pub per_sec: Option<NonZeroU32>,
    /// What links start with. Without it, mails have none.
    pub public_url: Option<String>,
    pub order_keys: OrderKeys,
    pub payment_instructions: Option<String>,
}
