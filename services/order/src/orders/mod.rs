//! Reading orders.

pub mod store;

use seckill_platform::database::{Database, Sql};
use seckill_proto::{
    GetOrdersRequest, ListBuyerOrdersRequest, ListSaleOrdersRequest, OrderList,
    orders_server::Orders,
};
use tonic::Request;

use crate::error::{Reply, Result, reply, require_page_limit, require_page_of_ids};

pub struct OrdersService {
    pub database: Database,
}

impl OrdersService {
    async fn list(&self, query: Sql) -> Result<OrderList> {
        Ok(OrderList { orders: store::load(&mut self.database.read().await?, query).await? })
    }
}

#[tonic::async_trait]
impl Orders for OrdersService {
    async fn get_orders(&self, request: Request<GetOrdersRequest>) -> Reply<OrderList> {
        let GetOrdersRequest { sale_id, ids } = request.into_inner();
        require_page_of_ids(&ids)?;
        reply(self.list(store::by_ids(sale_id, &ids)).await)
    }

    async fn list_buyer_orders(
        &self,
        request: Request<ListBuyerOrdersRequest>,
    ) -> Reply<OrderList> {
        require_page_limit(request.get_ref().limit)?;
        reply(self.list(store::of_buyer(request.into_inner())).await)
    }

    async fn list_sale_orders(&self, request: Request<ListSaleOrdersRequest>) -> Reply<OrderList> {
        require_page_limit(request.get_ref().limit)?;
        reply(self.list(store::of_sale(request.into_inner())).await)
    }
}
