//! Groups of sales. No transaction touches two sales, so a change to all is made to each in turn.

use seckill_api::{CampaignPatch, CampaignWithSales, NewCampaign, SaleView};
use seckill_domain::{
    Campaign, CampaignId, Refusal, Sale, SaleChange, campaign, require::require, validation,
};
use seckill_platform::clock;

use super::sales;
use crate::app::{App, Error, error::Result, find_sale};

pub async fn create(
    app: &App,
    operator: String,
    NewCampaign { name, description }: NewCampaign,
) -> Result<Campaign> {
    Ok(app
        .order_client
        .save_campaign(operator, Campaign { name, description, ..Campaign::default() })
        .await?)
}

pub async fn edit(
    app: &App,
    operator: String,
    id: CampaignId,
    patch: CampaignPatch,
) -> Result<Campaign> {
    let Campaign { id, name, description } = app.order_client.campaign(id).await?;
    let edited = Campaign {
        id,
        name: patch.name.unwrap_or(name),
        description: patch.description.unwrap_or(description),
    };
    Ok(app.order_client.save_campaign(operator, edited).await?)
}

/// By name.
pub async fn list(app: &App, after: Option<CampaignId>, limit: usize) -> Result<Vec<Campaign>> {
    Ok(app.order_client.list_campaigns(after, limit).await?)
}

/// Earliest start first.
pub async fn sales_of(app: &App, id: CampaignId) -> Result<Vec<Sale>> {
    app.order_client.campaign(id).await?;
    Ok(app.order_client.sales_of_campaign(id).await?)
}

pub async fn with_sales(app: &App, id: CampaignId) -> Result<CampaignWithSales> {
    let (campaign, sales) =
        tokio::try_join!(app.order_client.campaign(id), app.order_client.sales_of_campaign(id))?;
    let view = |sale: Sale| {
        let backlog = app.sales.in_memory(sale.id).map_or(0, |runtime| runtime.backlog());
        SaleView::for_operators(&sale.into(), backlog, clock::now_ms())
    };
    Ok(CampaignWithSales::new(campaign, sales.into_iter().map(view).collect()))
}

/// For a change that is safe to repeat. It leaves out the sales that it would not alter.
pub async fn change_all(
    app: &App,
    operator: String,
    id: CampaignId,
    change: SaleChange,
) -> Result<()> {
    let alters = |sale: &Sale| match change {
        SaleChange::SetPaused(paused) => sale.paused != paused,
        _ => sale.terms.ends_at_ms > clock::now_ms(),
    };
    for sale in sales_of(app, id).await?.into_iter().filter(alters) {
        let sale = find_sale::any(app, sale.id).await?;
        // After a restore of the database, an operator has to look at each sale's orders.
        if !(sale.is_halted() && matches!(change, SaleChange::SetPaused(false))) {
            sales::change(app, operator.clone(), &sale, change.clone()).await?;
        }
    }
    Ok(())
}

/// Moves the sales that have not begun. After a failure it says how far it has come, since sending
/// the request again would not move the others by the same amount.
pub async fn move_to(app: &App, operator: String, id: CampaignId, starts_at_ms: i64) -> Result<()> {
    // It could not be moved back from there.
    require(starts_at_ms > clock::now_ms(), || "starts_at: must be in the future".into())?;
    let mut sales = sales_of(app, id).await?;
    sales.retain(|sale| sale.terms.opens_at_ms() > clock::now_ms());
    let first = sales
        .first()
        .ok_or(Refusal::conflict("started", "all of the campaign's sales have begun"))?;
    let by_ms = starts_at_ms.saturating_sub(first.terms.starts_at_ms);
    for sale in &sales {
        let (starts_at_ms, ends_at_ms) = (
            sale.terms.starts_at_ms.saturating_add(by_ms),
            sale.terms.ends_at_ms.saturating_add(by_ms),
        );
        validation::check_terms(&seckill_domain::Terms {
            starts_at_ms,
            ends_at_ms,
            ..sale.terms.clone()
        })?;
    }
    for (moved, sale) in sales.iter().enumerate() {
        let edit = SaleChange::Edit(Box::new(campaign::moved(&sale.terms, by_ms)));
        match app
            .order_client
            .change_sale(operator.clone(), sale.id, edit)
            .await
            .map_err(Error::from)
        {
            Ok(sale) => _ = app.sales.learn(sale),
            Err(error) if moved == 0 => return Err(error),
            Err(error) => {
                let detail = format!(
                    "the first {moved} of {} sales are moved; sale {} failed ({}), so edit it and the later ones",
                    sales.len(),
                    sale.id,
                    error.label()
                );
                return Err(Refusal::conflict("partly_moved", detail).into());
            }
        }
    }
    Ok(())
}
