//! A buyer's wish for a mail before a sale starts.

use seckill_domain::{Refusal, SaleId};
use seckill_platform::{clock, links::UNSUBSCRIBE};

use super::{App, error::Result, find_sale, identity::SignedIn};
use crate::{backends::order_client::ReminderChange, sale::SaleRuntime};

pub async fn ask(sale: &SaleRuntime, who: SignedIn) -> Result<()> {
    if clock::now_ms() >= sale.snapshot().terms().starts_at_ms {
        return Err(Refusal::conflict("started", "the sale has started").into());
    } else if who.buyer.email.is_none() {
        return Err(Refusal::conflict("no_email", "the buyer has no e-mail address").into());
    }
    Ok(sale.audience.change_reminder(ReminderChange::Add(who.buyer)).await?)
}

pub async fn take_back(sale: &SaleRuntime, who: &SignedIn) -> Result<()> {
    Ok(sale.audience.change_reminder(ReminderChange::Remove(who.key)).await?)
}

pub async fn is_wanted(sale: &SaleRuntime, who: &SignedIn) -> Result<bool> {
    Ok(sale.audience.has_reminder(who.key).await?)
}

/// From the link in a mail.
pub async fn unsubscribe(app: &App, sale_id: SaleId, id: i64, key: &str) -> Result<()> {
    if !app.order_keys.is_key_for(key, UNSUBSCRIBE, sale_id.0, id) {
        return Err(Refusal::not_found("reminder").into());
    }
    Ok(find_sale::any(app, sale_id)
        .await?
        .audience
        .change_reminder(ReminderChange::Unsubscribe(id))
        .await?)
}
