//! `seckill.v1.Orders`.

use seckill_domain::{OrderId, SaleId};
use seckill_platform::database::Database;
use seckill_proto::{
    FindOrdersRequest, GetHistoryRequest, GetOrdersRequest, History, ListBuyerOrdersRequest,
    OrderList, into_all, orders_server::Orders, required,
};
use tonic::Request;

use super::reply::{Reply, invalid, reply};
use crate::app::{
    find_orders::{self, OrderFilter, Replica},
    order_history, read_orders,
};

pub struct OrdersService {
    pub database: Database,
    pub for_buyers: Database,
    /// A search without a sale may read every order.
    pub for_scans: Database,
    /// A search by name reads longer still.
    pub for_names: Database,
    pub replica: Option<Replica>,
}

#[tonic::async_trait]
impl Orders for OrdersService {
    async fn get_orders(&self, request: Request<GetOrdersRequest>) -> Reply<OrderList> {
        let GetOrdersRequest { sale_id, ids, with_payments } = request.into_inner();
        let ids: Vec<OrderId> = ids.into_iter().map(OrderId).collect();
        let orders = read_orders::by_ids(&self.database, SaleId(sale_id), &ids, with_payments);
        reply(OrderList { orders: into_all(orders.await?) })
    }

    async fn list_buyer_orders(
        &self,
        request: Request<ListBuyerOrdersRequest>,
    ) -> Reply<OrderList> {
        let ListBuyerOrdersRequest { holder, limit, after_id } = request.into_inner();
        let buyer_key = required("holder", Some(holder)).map_err(invalid)?;
        let orders =
            read_orders::of_buyer(&self.for_buyers, buyer_key, after_id.map(OrderId), limit);
        reply(OrderList { orders: into_all(orders.await?) })
    }

    async fn find_orders(&self, request: Request<FindOrdersRequest>) -> Reply<OrderList> {
        let request = request.into_inner();
        let status = request.status.map(|_| request.status().try_into());
        let filter = OrderFilter {
            sale_id: request.sale_id.map(SaleId),
            search: request.search,
            words: request.words,
            status: status.transpose().map_err(invalid)?,
            only_refund_due: request.only_refund_due,
            after_id: request.after_id.map(OrderId),
            limit: request.limit,
        };
        let replica = self.replica.as_ref().filter(|_| request.may_lag);
        let database = if filter.words.is_some() { &self.for_names } else { &self.for_scans };
        let orders = find_orders::find(database, replica, &filter).await?;
        reply(OrderList { orders: into_all(orders) })
    }

    async fn get_history(&self, request: Request<GetHistoryRequest>) -> Reply<History> {
        let GetHistoryRequest { sale_id, order_id } = request.into_inner();
        let (order, entries) =
            order_history::read(&self.database, SaleId(sale_id), OrderId(order_id)).await?;
        reply(History { order: Some(order.into()), entries: into_all(entries) })
    }
}
