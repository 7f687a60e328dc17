//! Mail for order events and for accounts.

mod letters;
mod message;

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use async_trait::async_trait;
pub use message::Sender;
use seckill_platform::links::OrderKeys;
use seckill_proto::{AccountMail, Channel, Delivery};
use tokio::{sync::Mutex, time::Instant};

use crate::{
    carrier::{Carrier, Subject},
    mailer::{Mailer, SendError},
    upstream::Upstream,
};

pub struct MailSettings {
    pub mailer: Arc<dyn Mailer>,
    pub sender: Sender,
    pub per_sec: Option<NonZeroU32>,
    /// What links start with. Without it, mails have none.
    pub public_url: Option<String>,
    pub order_keys: OrderKeys,
    pub payment_instructions: Option<String>,
}

pub struct MailCarrier {
    settings: MailSettings,
    upstream: Upstream,
    next_turn: Mutex<Instant>,
}

impl MailCarrier {
    pub fn new(settings: MailSettings, upstream: Upstream) -> Self {
        Self { settings, upstream, next_turn: Mutex::new(Instant::now()) }
    }

    /// Evenly spaced, with no burst after a pause, since providers count in windows of their own.
    async fn wait_for_turn(&self) {
        let Some(per_sec) = self.settings.per_sec else { return };
        let turn = {
            let mut next_turn = self.next_turn.lock().await;
            let turn = Instant::now().max(*next_turn);
            *next_turn = turn + Duration::from_secs(1) / per_sec.get();
            turn
        };
        tokio::time::sleep_until(turn).await;
    }
}

#[async_trait]
impl Carrier for MailCarrier {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    async fn send(
        &self,
        delivery: &Delivery,
        subject: Option<Subject<'_>>,
    ) -> Result<bool, SendError> {
        let addressed = if let Some(Subject { sale, order }) = subject {
            let to = order.buyer.as_ref().and_then(|buyer| buyer.email.clone());
            to.zip(letters::about_order(&self.settings, delivery.event(), sale, &order))
        } else {
            let (account_id, event) = (delivery.account_id().to_owned(), delivery.event);
            let prepared = self
                .upstream
                .prepare_mail(AccountMail { account_id, event, requested_at_ms: delivery.version })
                .await;
            let prepared = prepared.map_err(|error| SendError::Unreachable(error.to_string()))?;
            prepared.account.map(|account| {
                let letter = letters::about_account(
                    &self.settings,
                    delivery.event(),
                    &account,
                    &prepared.token,
                );
                (account.email, letter)
            })
        };
        let Some((to, letter)) = addressed else { return Ok(false) };
        let mail = message::build(&self.settings.sender, to, delivery, &letter);
        let mail = mail.map_err(|error| SendError::Refused(error.to_string()))?;
        self.wait_for_turn().await;
        self.settings.mailer.send(&mail).await.map(|()| true)
    }
}
