//! A sale that is only a test.

use seckill_domain::Rehearsal;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Marks a sale as a test. It stays out of lists, sends nothing unless asked, and can be removed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = Rehearsal)]
pub struct RehearsalView {
    /// The `host:port` of a stand-in for the shop, which gets the webhooks over plain HTTP.
    pub webhook_receiver: Option<String>,
    /// The `host:port` of a stand-in for the mail server. Without it, `send_mail` uses the real one.
    pub mail_receiver: Option<String>,
    /// Send the webhooks to the real shop.
    pub real_webhooks: bool,
}

impl From<RehearsalView> for Rehearsal {
    fn from(view: RehearsalView) -> Self {
        let RehearsalView { webhook_receiver, mail_receiver, real_webhooks } = view;
        Self { webhook_receiver, mail_receiver, real_webhooks }
    }
}

impl From<Rehearsal> for RehearsalView {
    fn from(Rehearsal { webhook_receiver, mail_receiver, real_webhooks }: Rehearsal) -> Self {
        Self { webhook_receiver, mail_receiver, real_webhooks }
    }
}
