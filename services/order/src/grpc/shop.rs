//! `seckill.v1.Shop`.

use seckill_platform::database::Database;
use seckill_proto::{
    AccountNames, ChangeProfileRequest, GetAccountNamesRequest, GetOverviewRequest,
    GetProfileRequest, ListUnusedPicturesRequest, Overview, RemovePicturesRequest, ShopProfile,
    UnusedPictures, shop_server::Shop,
};
use tonic::Request;

use super::reply::{Reply, reply};
use crate::app::{find_orders, overview, pictures, profile};

pub struct ShopService {
    pub database: Database,
    pub for_scans: Database,
}

#[tonic::async_trait]
impl Shop for ShopService {
    async fn get_profile(&self, _: Request<GetProfileRequest>) -> Reply<ShopProfile> {
        reply(profile::get(&self.database).await?)
    }

    async fn change_profile(&self, request: Request<ChangeProfileRequest>) -> Reply<ShopProfile> {
        let ChangeProfileRequest { operator, change } = request.into_inner();
        reply(profile::change(&self.database, &operator, change.unwrap_or_default().into()).await?)
    }

    async fn get_overview(&self, request: Request<GetOverviewRequest>) -> Reply<Overview> {
        reply(Overview {
            sales: overview::count(&self.for_scans, &request.get_ref().since_ms).await?,
        })
    }

    async fn list_unused_pictures(
        &self,
        _: Request<ListUnusedPicturesRequest>,
    ) -> Reply<UnusedPictures> {
        reply(UnusedPictures {
            sizes: pictures::unused(&self.for_scans).await?.into_iter().collect(),
        })
    }

    async fn remove_pictures(
        &self,
        request: Request<RemovePicturesRequest>,
    ) -> Reply<UnusedPictures> {
        let RemovePicturesRequest { operator, names } = request.into_inner();
        let removed = pictures::remove(&self.for_scans, &operator, names).await?;
        reply(UnusedPictures { sizes: removed.into_iter().collect() })
    }

    async fn get_account_names(
        &self,
        request: Request<GetAccountNamesRequest>,
    ) -> Reply<AccountNames> {
        reply(AccountNames {
            by_id: find_orders::account_names(&self.database, &request.get_ref().ids).await?,
        })
    }
}
