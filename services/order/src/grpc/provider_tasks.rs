//! `seckill.v1.ProviderTasks`.

use seckill_domain::sessions::TaskKind;
use seckill_platform::database::Database;
use seckill_proto::{
    ClaimTasksRequest, CountTasksRequest, Malformed, OrderList, TaskCounts, into_all,
    provider_tasks_server::ProviderTasks,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::app::provider_tasks;

pub struct ProviderTasksService {
    pub database: Database,
}

#[tonic::async_trait]
impl ProviderTasks for ProviderTasksService {
    async fn claim_tasks(&self, request: Request<ClaimTasksRequest>) -> Reply<OrderList> {
        let ClaimTasksRequest { kind, limit } = request.into_inner();
        let kind = TaskKind::from_name(&kind).ok_or_else(|| invalid(Malformed("kind")))?;
        reply(OrderList {
            orders: into_all(provider_tasks::claim(&self.database, kind, limit).await?),
        })
    }

    async fn count_tasks(&self, _: Request<CountTasksRequest>) -> Reply<TaskCounts> {
        let count = |kind| provider_tasks::count(&self.database, kind);
        reply(TaskCounts {
            to_act_on: count(TaskKind::Act).await? + count(TaskKind::Open).await?,
            failed: count(TaskKind::Failed).await?,
        })
    }
}
