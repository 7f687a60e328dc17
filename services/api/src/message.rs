//! Mails to many of a sale's people.

use std::borrow::Cow;

use seckill_domain::{
    Announcement, AnnouncementKind, Audience, SaleId, announcement::reminders_go_out_ms,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

/// `buyers` have a live order, and `entrants` have entered and not withdrawn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Audience)]
pub enum AudienceView {
    Buyers,
    WaitingList,
    Entrants,
    Reminders,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    pub audience: AudienceView,
    pub subject: String,
    /// Plain text. An empty line starts a paragraph.
    pub text: String,
    /// Only check it, and count its recipients.
    #[serde(default)]
    pub dry_run: bool,
    /// Send it to this e-mail alone.
    pub test_to: Option<String>,
    /// The same one again sends nothing, so that the request is safe to repeat.
    pub reference: Option<String>,
}

impl NewMessage {
    pub fn about(self, sale_id: SaleId) -> Announcement {
        let audience = match self.audience {
            AudienceView::Buyers => Audience::Buyers,
            AudienceView::WaitingList => Audience::WaitingList,
            AudienceView::Entrants => Audience::Entrants,
            AudienceView::Reminders => Audience::Reminders,
        };
        let (subject, test_to) =
            (self.subject.trim().into(), self.test_to.map(|email| email.trim().into()));
        Announcement {
            sale_id,
            audience,
            subject,
            text: self.text,
            test_to,
            ..Announcement::default()
        }
    }
}

/// A message, a sale's reminder, or a part of its call-off.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Message)]
pub struct MessageView {
    pub id: Id,
    /// `message`, `test`, `reminder` or `call_off`.
    pub kind: Cow<'static, str>,
    pub audience: Cow<'static, str>,
    pub subject: String,
    pub text: String,
    /// When it goes out, or began to.
    pub at: Time,
    pub recipients: i64,
    /// How many of them have been dealt with. Their e-mails are then among the deliveries.
    pub done: i64,
    pub finished: bool,
}

impl MessageView {
    pub fn new(it: Announcement, starts_at_ms: i64) -> Self {
        let is_reminder = it.kind == AnnouncementKind::Reminder;
        Self {
            id: Id(it.id),
            kind: if it.test_to.is_some() { "test" } else { it.kind.name() }.into(),
            audience: it.audience.name().into(),
            at: Time(if is_reminder {
                reminders_go_out_ms(starts_at_ms, it.total)
            } else {
                it.created_at_ms
            }),
            subject: it.subject,
            text: it.text,
            recipients: it.total.max(it.done),
            done: it.done,
            finished: !it.is_open,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Messages {
    pub items: Vec<MessageView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Reminder {
    /// Whether the buyer gets an e-mail before the start.
    pub wanted: bool,
}
