//! Messages to a sale's people, and the job that works through every announcement. Each page is one
//! transaction that moves the announcement on and logs its mails, so nobody is left out or told twice.

use std::{collections::HashMap, time::Instant};

use seckill_domain::{
    Announcement, AnnouncementKind, Audience, Buyer, Refusal, SaleId,
    announcement::{self, LONGEST_LEAD_MS},
    require::{require, require_page_of_ids},
};
use seckill_platform::{clock, database::Database, email};

use super::{call_off, new_id::new_id};
use crate::{
    error::Result,
    ledger::Ledger,
    store::{
        across,
        global::operator_log,
        sale::{announcements, recipients, reminders},
    },
};

const PAGE: i64 = 500;
/// The job rests this many times as long as it has worked, so that it leaves the database to rushes.
const REST_FACTOR: u32 = 2;

/// The same `reference` gives the same id.
fn message_id(reference: Option<&str>) -> i64 {
    let of = |text| {
        Buyer::key_of("message", text).first_chunk().map_or(0, |bytes| i64::from_be_bytes(*bytes))
    };
    reference.map_or_else(new_id, |text| of(text) & i64::MAX | 1 << 62)
}

pub async fn send(
    ledger: &Ledger,
    operator: &str,
    message: Announcement,
    reference: Option<&str>,
    dry_run: bool,
) -> Result<Announcement> {
    announcement::check_message(&message)?;
    require(message.test_to.as_deref().is_none_or(email::is_valid), || {
        "test_to: is not an e-mail address".into()
    })?;
    let (sale_id, id) = (message.sale_id, message_id(reference));
    let total = match message.test_to {
        Some(_) => 1,
        None => {
            recipients::count(
                &mut ledger.database.read().await?.for_scans(),
                sale_id,
                message.audience,
            )
            .await?
            .1
        }
    };
    let (kind, created_at_ms) = (AnnouncementKind::Message, clock::now_ms());
    let message = Announcement {
        id,
        kind,
        total,
        created_at_ms,
        done: 0,
        after_id: 0,
        is_open: true,
        ..message
    };
    if dry_run {
        return Ok(message);
    }
    let mut sale = ledger.lock(sale_id).await?;
    if let Some(earlier) = announcements::find(&mut sale.transaction, sale_id, id).await? {
        let words = |it: &Announcement| {
            (it.audience, it.subject.clone(), it.text.clone(), it.test_to.clone())
        };
        let taken = Refusal::conflict("reference_taken", "reference: another message has it");
        return if words(&earlier) == words(&message) { Ok(earlier) } else { Err(taken.into()) };
    }
    announcements::save(&mut sale.transaction, &message).await?;
    let detail = format!("to {total} of {}: {}", message.audience.name(), message.subject);
    let action = operator_log::action(operator, "sale.message", Some(sale_id), &detail);
    operator_log::add(&mut sale.transaction, vec![action]).await?;
    ledger.finish(sale).await?;
    Ok(message)
}

pub async fn list(database: &Database, sale_id: SaleId) -> Result<Vec<Announcement>> {
    Ok(announcements::of_sale(&mut database.read().await?, sale_id).await?)
}

pub async fn with_recipients(
    database: &Database,
    sale_id: SaleId,
    id: i64,
    ids: Vec<i64>,
) -> Result<(Announcement, HashMap<i64, Buyer>)> {
    require_page_of_ids(&ids)?;
    let mut connection = database.read().await?;
    let found = announcements::find(&mut connection, sale_id, id)
        .await?
        .ok_or(Refusal::not_found("announcement"))?;
    let buyers = match found.test_to.clone() {
        Some(email) => [(
            id,
            Buyer {
                kind: seckill_domain::BuyerKind::Shop,
                id: String::new(),
                email: Some(email),
                locale: None,
            },
        )]
        .into(),
        None => recipients::buyers(&mut connection, sale_id, found.audience, ids).await?,
    };
    Ok((found, buyers))
}

/// One page of each that is due. Says whether there was any.
pub async fn go_on(ledger: &Ledger) -> Result<bool> {
    let now_ms = clock::now_ms();
    let mut open =
        across::announcements::open(&mut ledger.database.read().await?, now_ms + LONGEST_LEAD_MS)
            .await?;
    open.retain(|(work, starts_at_ms)| work.is_due(*starts_at_ms, now_ms));
    let mut outcome = Ok(!open.is_empty());
    for (work, _) in open {
        let started = Instant::now();
        // One that fails does not hold up the others.
        outcome = page(ledger, work.sale_id, work.id).await.and(outcome);
        tokio::time::sleep(started.elapsed() * REST_FACTOR).await;
    }
    outcome
}

async fn page(ledger: &Ledger, sale_id: SaleId, id: i64) -> Result<()> {
    let mut sale = ledger.lock(sale_id).await?;
    let found = announcements::find(&mut sale.transaction, sale_id, id).await?;
    let Some(mut work) = found.filter(|work| work.is_open) else { return Ok(()) };
    match (work.kind, work.audience) {
        (AnnouncementKind::CallOff, Audience::Buyers) => {
            call_off::end_orders(&mut sale, &mut work, PAGE).await?
        }
        (AnnouncementKind::CallOff, Audience::Entrants) => {
            call_off::end_entries(&mut sale, &mut work, PAGE).await?
        }
        (AnnouncementKind::Reminder, _) if sale.now_ms >= sale.header.ends_at_ms => {
            work.is_open = false
        }
        (kind, audience) => {
            let ids = match (kind, &work.test_to) {
                (_, Some(_)) => vec![id],
                (AnnouncementKind::Reminder, _) => {
                    reminders::take_unsent(&mut sale.transaction, sale_id, PAGE).await?
                }
                _ => {
                    recipients::page(&mut sale.transaction, sale_id, audience, work.after_id, PAGE)
                        .await?
                }
            };
            (work.is_open, work.after_id) =
                (ids.len() as i64 == PAGE, ids.last().copied().unwrap_or(0));
            work.done += ids.len() as i64;
            sale.mail(id, ids);
        }
    }
    announcements::save(&mut sale.transaction, &work).await?;
    ledger.finish(sale).await
}
