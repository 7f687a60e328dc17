//! Groups of sales. A change to all of a campaign's sales is a change to each, made by the gateway.

use seckill_domain::{
    Campaign, CampaignId, Refusal, Sale, campaign,
    require::{require, require_page_limit},
};
use seckill_platform::database::{Connection, Database};

use super::new_id::new_id;
use crate::{
    error::Result,
    store::{
        across,
        global::{campaigns, operator_log},
    },
};

/// Its page and its figures have them all at once.
const MAX_SALES: i64 = 2_000;

/// One without an id is created.
pub async fn save(database: &Database, operator: &str, mut it: Campaign) -> Result<Campaign> {
    campaign::check(&it)?;
    let is_new = it.id == CampaignId::default();
    it.id = if is_new { CampaignId(new_id()) } else { get(database, it.id).await?.id };
    let mut transaction = database.transaction().await?;
    campaigns::save(&mut transaction, &it).await?;
    let name = if is_new { "campaign.create" } else { "campaign.edit" };
    let action =
        operator_log::action(operator, name, None, &format!("campaign {}: {}", it.id, it.name));
    operator_log::add(&mut transaction, vec![action]).await?;
    transaction.commit().await?;
    Ok(it)
}

pub async fn get(database: &Database, id: CampaignId) -> Result<Campaign> {
    Ok(campaigns::find(&mut database.read().await?, id)
        .await?
        .ok_or(Refusal::not_found("campaign"))?)
}

pub async fn page(database: &Database, after_id: Option<i64>, limit: i64) -> Result<Vec<Campaign>> {
    require_page_limit(limit)?;
    Ok(campaigns::page(&mut database.read().await?, after_id, limit).await?)
}

pub async fn sales(database: &Database, id: CampaignId) -> Result<Vec<Sale>> {
    Ok(across::sales::of_campaign(&mut database.snapshot().await?, id).await?)
}

/// For a sale that is to join it.
pub(super) async fn require_room(
    transaction: &mut Connection,
    id: Option<CampaignId>,
) -> Result<()> {
    require_room_beside(transaction, id, 0).await
}

/// `joining` sales are not stored yet.
pub(super) async fn require_room_beside(
    transaction: &mut Connection,
    id: Option<CampaignId>,
    joining: i64,
) -> Result<()> {
    let Some(id) = id else { return Ok(()) };
    require(campaigns::find(transaction, id).await?.is_some(), || {
        "campaign_id: there is no such campaign".into()
    })?;
    let sales = across::sales::count_in_campaign(transaction, id).await?;
    Ok(require(sales + joining < MAX_SALES, || {
        format!("campaign_id: a campaign has at most {MAX_SALES} sales")
    })?)
}
