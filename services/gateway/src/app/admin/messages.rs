//! Writing to a sale's people, and how far such work has come.

use seckill_api::{MessageView, NewMessage};

use crate::{
    app::{App, error::Result},
    sale::SaleRuntime,
};

pub async fn send(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    new: NewMessage,
) -> Result<MessageView> {
    let (reference, dry_run) = (new.reference.clone(), new.dry_run);
    let message =
        app.order_client.send_message(operator, new.about(sale.id()), reference, dry_run).await?;
    Ok(MessageView::new(message, sale.snapshot().terms().starts_at_ms))
}

/// Newest first.
pub async fn list(app: &App, sale: &SaleRuntime) -> Result<Vec<MessageView>> {
    let (all, starts_at_ms) =
        (app.order_client.announcements_of(sale.id()).await?, sale.snapshot().terms().starts_at_ms);
    Ok(all.into_iter().map(|each| MessageView::new(each, starts_at_ms)).collect())
}
