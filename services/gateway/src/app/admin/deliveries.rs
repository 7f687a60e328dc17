//! The log of mails and webhooks.

use seckill_api::{CountView, DeliveryView};
use seckill_domain::{Refusal, SaleId};

pub use crate::backends::notification_client::DeliveryFilter;
use crate::{
    app::{error::Result, state::App},
    backends::notification_client::NotificationClient,
};

fn client(app: &App) -> Result<&NotificationClient> {
    let detail = "the delivery log needs SECKILL_NOTIFICATION_URL on the gateway";
    Ok(app.notification_client.as_ref().ok_or(Refusal::conflict("not_configured", detail))?)
}

/// Newest first.
pub async fn list(
    app: &App,
    filter: DeliveryFilter,
    after_id: Option<i64>,
    limit: usize,
) -> Result<Vec<DeliveryView>> {
    Ok(client(app)?.list(filter, after_id, limit).await?)
}

pub async fn count(app: &App, sale_id: SaleId) -> Result<Vec<CountView>> {
    Ok(client(app)?.count(sale_id).await?)
}

pub async fn resend(app: &App, operator: String, id: i64) -> Result<DeliveryView> {
    let client = client(app)?;
    let detail = format!("delivery {id}");
    app.order_client.record_action(operator, "delivery.resend", None, &detail).await?;
    Ok(client.resend(id).await?)
}
