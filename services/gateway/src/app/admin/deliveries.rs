//! The log of mails and webhooks.

use seckill_api::{CountView, DeliveryView, ResendAll};
use seckill_domain::{Refusal, SaleId};

pub use crate::backends::notification_client::DeliveryFilter;
use crate::{
    app::{error::Result, find_sale, state::App},
    backends::notification_client::{NotificationClient, Resending},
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

/// Gives how many there were.
pub async fn resend_all(app: &App, operator: String, asked: ResendAll) -> Result<i64> {
    let (client, resending) = (client(app)?, Resending::new(&asked)?);
    let sale_id = asked.sale_id.map(SaleId::from);
    if let Some(sale_id) = sale_id {
        find_sale::any(app, sale_id).await?;
    }
    let detail = format!("every {} {}", asked.state, asked.channel.as_deref().unwrap_or("message"));
    app.order_client.record_action(operator, "delivery.resend", sale_id, &detail).await?;
    Ok(client.resend_all(resending).await?)
}
