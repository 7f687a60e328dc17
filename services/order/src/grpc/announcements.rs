//! `seckill.v1.Announcements`.

use seckill_domain::{Buyer, BuyerKey};
use seckill_platform::database::Database;
use seckill_proto::{
    Announcement, AnnouncementList, ChangeRemindersRequest, ChangeRemindersResponse,
    GetRecipientsRequest, Holders, ListAnnouncementsRequest, Malformed, Recipients,
    SendMessageRequest, announcements_server::Announcements, into_all, reminder_change::Kind,
    required,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::{
    app::{
        announce,
        change_reminders::{self, Wishes},
    },
    ledger::Ledger,
};

pub struct AnnouncementsService {
    pub ledger: Ledger,
    pub for_reading: Database,
}

fn buyer_key(holder: Vec<u8>) -> Result<BuyerKey, Malformed> {
    required("holder", Some(holder))
}

fn add(mut wishes: Wishes, kind: Kind) -> Result<Wishes, Malformed> {
    match kind {
        Kind::Add(buyer) => {
            let buyer = Buyer::try_from(buyer)?;
            wishes.by_buyer.insert(buyer.key(), Some(buyer));
        }
        Kind::RemoveHolder(holder) => _ = wishes.by_buyer.insert(buyer_key(holder)?, None),
        Kind::RemoveId(id) => wishes.unsubscribed_ids.push(id),
    }
    Ok(wishes)
}

#[tonic::async_trait]
impl Announcements for AnnouncementsService {
    async fn send_message(&self, request: Request<SendMessageRequest>) -> Reply<Announcement> {
        let SendMessageRequest { operator, message, reference, dry_run } = request.into_inner();
        let message = required("message", message).map_err(invalid)?;
        reply(
            announce::send(&self.ledger, &operator, message, reference.as_deref(), dry_run).await?,
        )
    }

    async fn list_announcements(
        &self,
        request: Request<ListAnnouncementsRequest>,
    ) -> Reply<AnnouncementList> {
        let all = announce::list(&self.for_reading, request.get_ref().sale_id.into()).await?;
        reply(AnnouncementList { announcements: into_all(all) })
    }

    async fn get_recipients(&self, request: Request<GetRecipientsRequest>) -> Reply<Recipients> {
        let GetRecipientsRequest { sale_id, announcement_id, ids } = request.into_inner();
        let (found, buyers) =
            announce::with_recipients(&self.for_reading, sale_id.into(), announcement_id, ids)
                .await?;
        let buyers = buyers.into_iter().map(|(id, buyer)| (id, buyer.into())).collect();
        reply(Recipients { announcement: Some(found.into()), buyers })
    }

    async fn change_reminders(
        &self,
        request: Request<ChangeRemindersRequest>,
    ) -> Reply<ChangeRemindersResponse> {
        let ChangeRemindersRequest { sale_id, changes } = request.into_inner();
        let wishes =
            changes.into_iter().filter_map(|change| change.kind).try_fold(Wishes::default(), add);
        change_reminders::change(&self.ledger, sale_id.into(), wishes.map_err(invalid)?).await?;
        reply(ChangeRemindersResponse {})
    }

    async fn find_reminders(&self, request: Request<Holders>) -> Reply<Holders> {
        let Holders { sale_id, holders } = request.into_inner();
        let keys: Vec<_> =
            holders.into_iter().map(buyer_key).collect::<Result<_, _>>().map_err(invalid)?;
        let found = change_reminders::find(&self.for_reading, sale_id.into(), &keys).await?;
        reply(Holders { sale_id, holders: into_all(found) })
    }
}
