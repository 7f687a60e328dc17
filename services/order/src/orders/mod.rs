//! The order and payment rows, and the service that reads them.

pub mod payments;
mod replica;
pub mod store;

use seckill_platform::{
    database::{Connection, Database, Row, Sql, sql},
    metrics::Counters,
};
use seckill_proto::{
    FindOrdersRequest, GetHistoryRequest, GetOrdersRequest, History, HistoryEntry,
    ListBuyerOrdersRequest, Named, Order, OrderList, OrderSource, OrderStatus,
    orders_server::Orders,
};
use tonic::Request;

use crate::{
    error::{Error, Reply, Result, reply},
    require::{require_page_limit, require_page_of_ids},
};

pub async fn with_payments(
    connection: &mut Connection,
    sale_id: i64,
    order_id: i64,
) -> Result<Order> {
    let mut orders = store::load(connection, store::by_ids(sale_id, &[order_id])).await?;
    payments::attach(connection, &mut orders).await?;
    orders.pop().ok_or(Error::NotFound("order"))
}

pub struct OrdersService {
    pub database: Database,
    pub for_buyers: Database,
    /// A search without a sale may read every order.
    pub for_scans: Database,
    pub replica: Option<Database>,
    pub replica_reads: Counters,
}

impl OrdersService {
    async fn list(database: &Database, query: Sql) -> Result<OrderList> {
        Ok(OrderList { orders: store::load(&mut database.read().await?, query).await? })
    }

    async fn get(&self, request: GetOrdersRequest) -> Result<OrderList> {
        require_page_of_ids(&request.ids)?;
        let mut list =
            Self::list(&self.database, store::by_ids(request.sale_id, &request.ids)).await?;
        if request.with_payments {
            payments::attach(&mut self.database.read().await?, &mut list.orders).await?;
        }
        Ok(list)
    }

    async fn find(&self, request: FindOrdersRequest) -> Result<OrderList> {
        require_page_limit(request.limit)?;
        if let Some(replica) = self.replica.as_ref().filter(|_| request.may_lag) {
            if let Some(snapshot) = replica::recent_snapshot(replica).await
                && let Ok(Ok(list)) =
                    tokio::time::timeout(replica::QUERY_PATIENCE, Self::find_in(snapshot, &request))
                        .await
            {
                self.replica_reads.add("replica", 1);
                return Ok(list);
            }
            self.replica_reads.add("primary", 1);
        }
        Self::find_in(self.for_scans.snapshot().await?, &request).await
    }

    async fn find_in(snapshot: Connection, request: &FindOrdersRequest) -> Result<OrderList> {
        let mut snapshot = snapshot.for_scans();
        let mut orders = store::load(&mut snapshot, store::matching(request)).await?;
        payments::attach(&mut snapshot, &mut orders).await?;
        Ok(OrderList { orders })
    }

    async fn history(
        &self,
        GetHistoryRequest { sale_id, order_id }: GetHistoryRequest,
    ) -> Result<History> {
        let mut snapshot = self.database.snapshot().await?;
        let order = with_payments(&mut snapshot, sale_id, order_id).await?;

        // The first entry follows from the order's row, which spares the rush a second insert.
        let status = match (&order.reason, order.amount) {
            (Some(_), _) => OrderStatus::Rejected,
            (None, 0) => OrderStatus::Paid,
            (None, _) => OrderStatus::Unpaid,
        };
        let (action, actor) = match order.source() {
            OrderSource::Unspecified => ("create", "buyer"),
            OrderSource::WaitingList => ("offer", "system"),
            OrderSource::Raffle => ("draw", "system"),
        };
        let mut entries = vec![HistoryEntry {
            version: 1,
            at_ms: order.created_at_ms,
            status: status.into(),
            action: action.into(),
            actor: actor.into(),
        }];

        let query = sql("SELECT version, at_ms, status, action, actor FROM order_history
            WHERE sale_id = ? AND order_id = ? ORDER BY version");
        let read = |row: &Row| {
            Ok(HistoryEntry {
                version: row.get("version")?,
                at_ms: row.get("at_ms")?,
                status: row.parse("status", OrderStatus::from_name)?.into(),
                action: row.get("action")?,
                actor: row.get("actor")?,
            })
        };
        entries.extend(snapshot.fetch_as(query.bind(sale_id).bind(order_id), read).await?);
        Ok(History { order: Some(order), entries })
    }
}

#[tonic::async_trait]
impl Orders for OrdersService {
    async fn get_orders(&self, request: Request<GetOrdersRequest>) -> Reply<OrderList> {
        reply(self.get(request.into_inner()).await)
    }

    async fn list_buyer_orders(
        &self,
        request: Request<ListBuyerOrdersRequest>,
    ) -> Reply<OrderList> {
        require_page_limit(request.get_ref().limit)?;
        reply(Self::list(&self.for_buyers, store::of_buyer(request.into_inner())).await)
    }

    async fn find_orders(&self, request: Request<FindOrdersRequest>) -> Reply<OrderList> {
        reply(self.find(request.into_inner()).await)
    }

    async fn get_history(&self, request: Request<GetHistoryRequest>) -> Reply<History> {
        reply(self.history(request.into_inner()).await)
    }
}
