//! The orders about which a provider has to be called.

use seckill_domain::{Order, sessions::TaskKind};
use seckill_proto::{ClaimTasksRequest, CountTasksRequest, TaskCounts, convert_all};

use super::channel::OrderClient;
use crate::backends::Unavailable;

impl OrderClient {
    /// With their payments. Each is given out again later, unless it no longer needs that.
    pub async fn claim_tasks(
        &self,
        kind: TaskKind,
        limit: usize,
    ) -> Result<Vec<Order>, Unavailable> {
        let request = ClaimTasksRequest { kind: kind.name().into(), limit: limit as i64 };
        Ok(convert_all(self.provider_tasks().claim_tasks(request).await?.into_inner().orders)?)
    }

    /// How many wait for a call, and how many for an operator.
    pub async fn count_tasks(&self) -> Result<(i64, i64), Unavailable> {
        let TaskCounts { to_act_on, failed } =
            self.provider_tasks().count_tasks(CountTasksRequest {}).await?.into_inner();
        Ok((to_act_on, failed))
    }
}
