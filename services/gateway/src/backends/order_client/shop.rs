//! What belongs to the shop as a whole.

use std::collections::{BTreeMap, HashMap};

use seckill_api::{Id, OrdersOfSale, Overview, Period, Time};
use seckill_domain::ShopProfile;
use seckill_proto::{
    ChangeProfileRequest, GetAccountNamesRequest, GetOverviewRequest, GetProfileRequest,
    ListUnusedPicturesRequest, RemovePicturesRequest, SaleOverview,
};
use tonic::Code;

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

/// The order service of the last release has nothing of the kind.
fn or_nothing<T: Default>(
    answer: std::result::Result<tonic::Response<T>, tonic::Status>,
) -> Result<T> {
    match answer {
        Err(status) if status.code() == Code::Unimplemented => Ok(T::default()),
        answer => Ok(answer?.into_inner()),
    }
}

impl OrderClient {
    pub async fn profile(&self) -> Result<ShopProfile> {
        Ok(or_nothing(self.shop().get_profile(GetProfileRequest {}).await)?.into())
    }

    pub async fn change_profile(
        &self,
        operator: String,
        change: ShopProfile,
    ) -> Result<ShopProfile> {
        let request = ChangeProfileRequest { operator, change: Some(change.into()) };
        Ok(self.shop().change_profile(request).await?.into_inner().into())
    }

    pub async fn overview(&self, since_ms: Vec<i64>) -> Result<Overview> {
        let mut periods: Vec<_> =
            since_ms.iter().map(|ms| Period { since: Time(*ms), ..Period::default() }).collect();
        let answer = self.for_scans().shop().get_overview(GetOverviewRequest { since_ms }).await?;
        let (mut to_send, mut refunds_due) = (Vec::new(), 0);
        for SaleOverview { sale_id, name, currency, takings, to_send: orders, refunds_due: due } in
            answer.into_inner().sales
        {
            for (period, takings) in periods.iter_mut().zip(takings).filter(|(_, it)| it.orders > 0)
            {
                period.orders += takings.orders;
                period.units += takings.units;
                let revenue = period.revenue.entry(currency.clone()).or_default();
                *revenue = revenue.saturating_add(takings.revenue);
            }
            to_send.extend((orders > 0).then_some(OrdersOfSale {
                sale_id: Id(sale_id),
                item: name,
                orders,
            }));
            refunds_due += due;
        }
        Ok(Overview { periods, to_send, refunds_due })
    }

    /// By name, the size in bytes.
    pub async fn unused_pictures(&self) -> Result<BTreeMap<String, i64>> {
        let found =
            self.for_scans().shop().list_unused_pictures(ListUnusedPicturesRequest {}).await?;
        Ok(found.into_inner().sizes.into_iter().collect())
    }

    /// Gives those that it has deleted.
    pub async fn remove_pictures(
        &self,
        operator: String,
        names: Vec<String>,
    ) -> Result<BTreeMap<String, i64>> {
        let removed = self
            .for_scans()
            .shop()
            .remove_pictures(RemovePicturesRequest { operator, names })
            .await?;
        Ok(removed.into_inner().sizes.into_iter().collect())
    }

    pub async fn account_names(&self, ids: Vec<String>) -> Result<HashMap<String, String>> {
        Ok(or_nothing(self.shop().get_account_names(GetAccountNamesRequest { ids }).await)?.by_id)
    }
}
