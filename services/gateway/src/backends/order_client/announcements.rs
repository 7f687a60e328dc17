//! Messages to a sale's people, and their reminders.

use seckill_domain::{Announcement, Buyer, BuyerKey, SaleId};
use seckill_proto::{
    ChangeRemindersRequest, Holders, ListAnnouncementsRequest, SendMessageRequest, into_all,
    reminder_change::Kind,
};

use super::{channel::OrderClient, error::CallError};
use crate::backends::Unavailable;

pub enum ReminderChange {
    Add(Buyer),
    Remove(BuyerKey),
    /// By the id in a mail's link.
    Unsubscribe(i64),
}

impl From<ReminderChange> for seckill_proto::ReminderChange {
    fn from(change: ReminderChange) -> Self {
        Self {
            kind: Some(match change {
                ReminderChange::Add(buyer) => Kind::Add(buyer.into()),
                ReminderChange::Remove(buyer_key) => Kind::RemoveHolder(buyer_key.into()),
                ReminderChange::Unsubscribe(id) => Kind::RemoveId(id),
            }),
        }
    }
}

impl OrderClient {
    pub async fn send_message(
        &self,
        operator: String,
        message: Announcement,
        reference: Option<String>,
        dry_run: bool,
    ) -> Result<Announcement, CallError> {
        let request =
            SendMessageRequest { operator, message: Some(message.into()), reference, dry_run };
        Ok(self.for_scans().announcements().send_message(request).await?.into_inner().into())
    }

    /// Newest first.
    pub async fn announcements_of(
        &self,
        SaleId(sale_id): SaleId,
    ) -> Result<Vec<Announcement>, CallError> {
        let listed =
            self.announcements().list_announcements(ListAnnouncementsRequest { sale_id }).await?;
        Ok(into_all(listed.into_inner().announcements))
    }

    pub async fn change_reminders(
        &self,
        SaleId(sale_id): SaleId,
        changes: Vec<ReminderChange>,
    ) -> Result<(), Unavailable> {
        self.announcements()
            .change_reminders(ChangeRemindersRequest { sale_id, changes: into_all(changes) })
            .await?;
        Ok(())
    }

    /// One for each buyer, in order.
    pub async fn have_reminders(
        &self,
        SaleId(sale_id): SaleId,
        keys: &[BuyerKey],
    ) -> Result<Vec<bool>, Unavailable> {
        let asked = Holders { sale_id, holders: into_all(keys.to_vec()) };
        let found = self.announcements().find_reminders(asked).await?.into_inner().holders;
        Ok(keys.iter().map(|key| found.iter().any(|holder| holder == key)).collect())
    }
}
