//! The gateways' counts of their answers, and their health.

use std::time::Duration;

use seckill_platform::{
    clock::{millis, now_ms},
    database::{Database, Row, Sql, sql},
};
use seckill_proto::{
    CheckHealthRequest, Health, ReadTrafficRequest, ReportTrafficResponse, TrafficCount,
    TrafficCounts, monitor_server::Monitor,
};
use tonic::Request;

use crate::error::{Reply, Result, reply};

const KEEP_TRAFFIC_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const GATEWAY_GONE_AFTER: Duration = Duration::from_secs(5);
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

pub struct MonitorService {
    pub database: Database,
}

impl MonitorService {
    async fn store(&self, counts: Vec<TrafficCount>) -> Result<ReportTrafficResponse> {
        let rows = counts.into_iter().map(|each| {
            [
                each.sale_id.into(),
                each.at_secs.into(),
                each.report_id.into(),
                each.outcome.into(),
                each.count.into(),
            ]
        });
        let mut transaction = self.database.transaction().await?;
        transaction
            .insert(
                "REPLACE INTO traffic (sale_id, at_secs, report_id, outcome, answers)",
                rows.collect(),
            )
            .await?;
        transaction.commit().await?;
        Ok(ReportTrafficResponse {})
    }

    async fn read(
        &self,
        ReadTrafficRequest { sale_id, from_secs, step_secs, steps }: ReadTrafficRequest,
    ) -> Result<TrafficCounts> {
        let query = sql("SELECT CAST(at_secs - (at_secs - ?) % ? AS SIGNED) AS step_at, outcome,
                CAST(SUM(answers) AS SIGNED) AS answers
            FROM traffic WHERE sale_id = ? AND at_secs >= ? AND at_secs < ? GROUP BY step_at, outcome");
        let until_secs = from_secs.saturating_add(step_secs.saturating_mul(steps));
        let query =
            query.bind(from_secs).bind(step_secs).bind(sale_id).bind(from_secs).bind(until_secs);
        let read = |row: &Row| {
            Ok(TrafficCount {
                sale_id,
                at_secs: row.get("step_at")?,
                report_id: 0,
                outcome: row.get("outcome")?,
                count: row.get("answers")?,
            })
        };
        Ok(TrafficCounts { counts: self.database.read().await?.fetch_as(query, read).await? })
    }

    async fn count_gateways(&self) -> Result<i64> {
        let query =
            sql("SELECT COUNT(*) AS n FROM worker_leases WHERE token <> '' AND beat_at_ms > ?");
        Ok(self
            .database
            .read()
            .await?
            .fetch_one(query.bind(now_ms() - millis(GATEWAY_GONE_AFTER)))
            .await?
            .get("n")?)
    }
}

#[tonic::async_trait]
impl Monitor for MonitorService {
    async fn report_traffic(
        &self,
        request: Request<TrafficCounts>,
    ) -> Reply<ReportTrafficResponse> {
        reply(self.store(request.into_inner().counts).await)
    }

    async fn read_traffic(&self, request: Request<ReadTrafficRequest>) -> Reply<TrafficCounts> {
        reply(self.read(request.into_inner()).await)
    }

    async fn check_health(&self, _: Request<CheckHealthRequest>) -> Reply<Health> {
        let counted = tokio::time::timeout(HEALTH_PATIENCE, self.count_gateways()).await;
        reply(Ok(Health { gateways: counted.ok().and_then(Result::ok) }))
    }
}

pub fn delete_old_traffic(now_ms: i64) -> Sql {
    sql("DELETE FROM traffic WHERE at_secs < ?").bind((now_ms - millis(KEEP_TRAFFIC_FOR)) / 1000)
}
