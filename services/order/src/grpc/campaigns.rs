//! `seckill.v1.Campaigns`.

use seckill_platform::database::Database;
use seckill_proto::{
    Campaign, CampaignList, GetCampaignRequest, ListCampaignsRequest, SaleList,
    SaveCampaignRequest, campaigns_server::Campaigns, into_all, required,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::app::campaigns;

pub struct CampaignsService {
    pub database: Database,
}

#[tonic::async_trait]
impl Campaigns for CampaignsService {
    async fn save_campaign(&self, request: Request<SaveCampaignRequest>) -> Reply<Campaign> {
        let SaveCampaignRequest { operator, campaign } = request.into_inner();
        let campaign = required("campaign", campaign).map_err(invalid)?;
        reply(campaigns::save(&self.database, &operator, campaign).await?)
    }

    async fn get_campaign(&self, request: Request<GetCampaignRequest>) -> Reply<Campaign> {
        reply(campaigns::get(&self.database, request.get_ref().id.into()).await?)
    }

    async fn list_campaigns(&self, request: Request<ListCampaignsRequest>) -> Reply<CampaignList> {
        let ListCampaignsRequest { limit, after_id } = request.into_inner();
        reply(CampaignList {
            campaigns: into_all(campaigns::page(&self.database, after_id, limit).await?),
        })
    }

    async fn list_campaign_sales(&self, request: Request<GetCampaignRequest>) -> Reply<SaleList> {
        reply(SaleList {
            sales: into_all(campaigns::sales(&self.database, request.get_ref().id.into()).await?),
        })
    }
}
