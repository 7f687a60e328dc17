//! Writes a notice as an email, and hands it to the mailer.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::time::Instant;

use super::{
    announcement,
    email::{self, Email},
    letterhead::LetterheadSource,
    message,
    settings::MailSettings,
};
use crate::{
    delivery::{Notice, Topic},
    mailer::{Mailer, SmtpMailer},
    rules,
    send_slots::SendSlots,
    transport::{About, SendError, Subject, Transport},
    upstream::{MailRequest, Upstream},
};

pub struct MailTransport {
    settings: Arc<MailSettings>,
    letterhead: Arc<LetterheadSource>,
    mailer: Arc<dyn Mailer>,
    upstream: Upstream,
    slots: Option<SendSlots>,
}

impl MailTransport {
    pub fn new(
        settings: Arc<MailSettings>,
        letterhead: Arc<LetterheadSource>,
        upstream: Upstream,
    ) -> Self {
        let slots = settings.per_sec.map(|per_sec| SendSlots::new(per_sec, Instant::now()));
        Self { mailer: settings.mailer.clone(), settings, letterhead, upstream, slots }
    }

    /// To a rehearsal's `host:port`, in place of the mail server.
    pub fn to_stand_in(
        address: &str,
        settings: Arc<MailSettings>,
        letterhead: Arc<LetterheadSource>,
        upstream: Upstream,
    ) -> anyhow::Result<Self> {
        let mailer = Arc::new(SmtpMailer::new(&format!("smtp://{address}"))?);
        Ok(Self { mailer, ..Self::new(settings, letterhead, upstream) })
    }

    /// The address and the email, if there is anybody to write to.
    async fn write(
        &self,
        notice: &Notice,
        subject: Option<Subject<'_>>,
    ) -> anyhow::Result<Option<(String, Email)>> {
        let (settings, event) = (&*self.settings, notice.event);
        match notice.topic.clone() {
            Topic::Order(then) => Ok(subject.and_then(|Subject { sale, about }| match about {
                About::Order(order) => {
                    let email = email::about_order(settings, event, then.version, sale, &order);
                    order
                        .buyer?
                        .email
                        .zip(email)
                        .filter(|_| rules::is_still_true(event, order.status))
                }
                About::Announcement(it, buyer) => {
                    let email = announcement::write(
                        settings,
                        sale,
                        &it,
                        then.order_id.0,
                        buyer.locale.as_deref(),
                    );
                    buyer.email.zip(email)
                }
            })),
            Topic::Account { id: account_id, requested_at_ms } => {
                let request = MailRequest { account_id, event, requested_at_ms };
                Ok(self.upstream.prepare_mail(request).await?.map(|to| {
                    let locale = to.locale.as_deref();
                    (to.address, email::about_account(settings, event, locale, &to.token))
                }))
            }
        }
    }
}

#[async_trait]
impl Transport for MailTransport {
    /// Any more would only wait for their slots, ahead of mail that is more urgent.
    fn most_at_once(&self) -> usize {
        self.settings.per_sec.map_or(usize::MAX, |per_sec| 2 * per_sec.get() as usize)
    }

    async fn send(&self, notice: &Notice, subject: Option<Subject<'_>>) -> Result<bool, SendError> {
        let written = self.write(notice, subject).await;
        let written = written.map_err(|error| SendError::Unreachable(error.to_string()))?;
        let Some((to, email)) = written else { return Ok(false) };
        let letterhead = self.letterhead.current().await;
        let letterhead = letterhead.map_err(|error| SendError::Unreachable(error.to_string()))?;
        let mail = message::build(&self.settings, &letterhead, to, notice, &email);
        let mail = mail.map_err(|error| SendError::Refused(error.to_string()))?;
        if let Some(slots) = &self.slots {
            tokio::time::sleep_until(slots.take(Instant::now())).await;
        }
        self.mailer.send(&mail).await.map(|()| true)
    }
}
