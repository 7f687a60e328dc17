//! Work for many of a sale's people, done a page at a time: a message, a reminder or a call-off.

use crate::{
    ids::SaleId,
    limits::MAX_EMAIL_BYTES,
    names::named_enum,
    refusal::Refusal,
    require::{require, require_at_most, require_filled_line},
};

const MAX_SUBJECT_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 10_000;
const LEAST_LEAD_MS: i64 = 15 * 60_000;
pub const LONGEST_LEAD_MS: i64 = 6 * 3_600_000;
/// As if only 20 mails a second went out, which is about what a mail provider allows a new account.
const LEAD_FOR_EACH_MS: i64 = 50;

named_enum!(#[derive(Default)] AnnouncementKind {
    #[default]
    Message => "message",
    Reminder => "reminder",
    CallOff => "call_off",
});

named_enum!(#[derive(Default)] Audience {
    /// Those with a live order.
    #[default]
    Buyers => "buyers",
    WaitingList => "waiting_list",
    /// Everybody who has entered and not withdrawn, whatever came of it.
    Entrants => "entrants",
    /// Those who have asked to be reminded.
    Reminders => "reminders",
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Announcement {
    pub id: i64,
    pub sale_id: SaleId,
    pub kind: AnnouncementKind,
    pub audience: Audience,
    pub subject: String,
    pub text: String,
    /// It goes to this e-mail alone.
    pub test_to: Option<String>,
    pub created_at_ms: i64,
    /// How many it was for when it began, and how many it has reached.
    pub total: i64,
    pub done: i64,
    /// The last recipient so far.
    pub after_id: i64,
    pub is_open: bool,
}

impl Announcement {
    /// A sale has one of each kind and audience, apart from messages.
    pub fn of(sale_id: SaleId, kind: AnnouncementKind, audience: Audience, now_ms: i64) -> Self {
        let id = 10 * kind as i64 + audience as i64;
        Self {
            id,
            sale_id,
            kind,
            audience,
            created_at_ms: now_ms,
            is_open: true,
            ..Self::default()
        }
    }

    pub fn is_due(&self, starts_at_ms: i64, now_ms: i64) -> bool {
        self.kind != AnnouncementKind::Reminder
            || now_ms >= reminders_go_out_ms(starts_at_ms, self.total)
    }
}

/// Early enough for the last of them to arrive a quarter of an hour before the start.
pub fn reminders_go_out_ms(starts_at_ms: i64, waiting: i64) -> i64 {
    starts_at_ms - (LEAST_LEAD_MS + waiting * LEAD_FOR_EACH_MS).min(LONGEST_LEAD_MS)
}

pub fn check_text(field: &str, text: &str) -> Result<(), Refusal> {
    require(!text.trim().is_empty(), || format!("{field}: must not be empty"))?;
    require_at_most(field, text, MAX_TEXT_CHARS)
}

pub fn check_message(message: &Announcement) -> Result<(), Refusal> {
    require_filled_line("subject", &message.subject, MAX_SUBJECT_CHARS)?;
    message
        .test_to
        .iter()
        .try_for_each(|email| require_filled_line("test_to", email, MAX_EMAIL_BYTES))?;
    check_text("text", &message.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_reminders_go_out_earlier_up_to_six_hours() {
        let minutes =
            [0, 100_000, 10_000_000].map(|waiting| -reminders_go_out_ms(0, waiting) / 60_000);
        assert_eq!(minutes, [15, 98, 360]);
    }
}
