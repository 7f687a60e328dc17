//! What operators ask about many orders, or do to them.

use seckill_domain::{Change, HistoryEntry, Order, OrderId, OrderStatus, SaleId};
use seckill_proto::{
    ChangeAllRequest, FindOrdersRequest, GetHistoryRequest, convert_all, required,
};

use super::{channel::OrderClient, error::CallError};

type Result<T> = std::result::Result<T, CallError>;

pub struct OrderFilter {
    pub sale_id: Option<SaleId>,
    /// A whole order id, buyer, e-mail or payment id.
    pub search: Option<String>,
    /// Parts of a name or an e-mail.
    pub words: Option<String>,
    pub status: Option<OrderStatus>,
    pub only_refund_due: bool,
}

impl OrderClient {
    /// Oldest first. With `may_lag`, a replica may answer.
    pub async fn find_orders(
        &self,
        filter: OrderFilter,
        may_lag: bool,
        after: Option<OrderId>,
        limit: usize,
    ) -> Result<Vec<Order>> {
        let request = FindOrdersRequest {
            sale_id: filter.sale_id.map(Into::into),
            limit: limit as i64,
            after_id: after.map(Into::into),
            may_lag,
            search: filter.search,
            words: filter.words,
            status: filter.status.map(|status| seckill_proto::OrderStatus::from(status).into()),
            only_refund_due: filter.only_refund_due,
        };
        Ok(convert_all(self.for_scans().orders().find_orders(request).await?.into_inner().orders)?)
    }

    pub async fn history(
        &self,
        sale_id: SaleId,
        order_id: OrderId,
    ) -> Result<(Order, Vec<HistoryEntry>)> {
        let request = GetHistoryRequest { sale_id: sale_id.0, order_id: order_id.0 };
        let found = self.orders().get_history(request).await?.into_inner();
        Ok((required("order", found.order)?, convert_all(found.entries)?))
    }

    /// Changes every order that the change applies to, in one transaction for each step, and counts them.
    pub async fn change_all(
        &self,
        operator: String,
        sale_id: SaleId,
        change: Change,
    ) -> Result<(i64, i64)> {
        let change = Some(change.into());
        let mut request = ChangeAllRequest { sale_id: sale_id.0, change, operator, after_id: 0 };
        let (mut changed, mut refused) = (0, 0);
        loop {
            let step = self.for_scans().ledger().change_all(request.clone()).await?.into_inner();
            (changed, refused) = (changed + step.changed, refused + step.refused);
            let Some(last_id) = step.last_id else { return Ok((changed, refused)) };
            request.after_id = last_id;
        }
    }
}
