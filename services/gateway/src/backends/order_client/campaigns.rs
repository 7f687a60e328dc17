//! Groups of sales.

use seckill_domain::{Campaign, CampaignId, Sale};
use seckill_proto::{
    GetCampaignRequest, ListCampaignsRequest, SaveCampaignRequest, convert_all, into_all,
};

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

impl OrderClient {
    /// One without an id is created.
    pub async fn save_campaign(&self, operator: String, campaign: Campaign) -> Result<Campaign> {
        let request = SaveCampaignRequest { operator, campaign: Some(campaign.into()) };
        Ok(self.campaigns().save_campaign(request).await?.into_inner().into())
    }

    pub async fn campaign(&self, CampaignId(id): CampaignId) -> Result<Campaign> {
        Ok(self.campaigns().get_campaign(GetCampaignRequest { id }).await?.into_inner().into())
    }

    /// By name.
    pub async fn list_campaigns(
        &self,
        after: Option<CampaignId>,
        limit: usize,
    ) -> Result<Vec<Campaign>> {
        let request = ListCampaignsRequest { limit: limit as i64, after_id: after.map(Into::into) };
        Ok(into_all(self.campaigns().list_campaigns(request).await?.into_inner().campaigns))
    }

    /// Earliest start first.
    pub async fn sales_of_campaign(&self, CampaignId(id): CampaignId) -> Result<Vec<Sale>> {
        Ok(convert_all(
            self.campaigns()
                .list_campaign_sales(GetCampaignRequest { id })
                .await?
                .into_inner()
                .sales,
        )?)
    }
}
