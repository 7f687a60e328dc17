//! Reading and changing committed orders.

use futures_util::{Stream, stream};
use seckill_domain::{
    BuyerKey, ChangeOutcome, Order, OrderChange, OrderId, SaleId, limits::MAX_PAGE,
};
use seckill_proto::{
    ChangeOrdersRequest, ChangeResult, FindOrdersRequest, GetOrdersRequest, ListBuyerOrdersRequest,
    Malformed, change_result::Kind, convert_all,
};

use super::{channel::OrderClient, error::CallError};
use crate::backends::Unavailable;

fn outcome(result: ChangeResult) -> Result<ChangeOutcome, CallError> {
    match result.kind.ok_or(Malformed("kind"))? {
        Kind::Done(order) => Ok(ChangeOutcome::Done(order.try_into()?)),
        Kind::AskGate(order) => Ok(ChangeOutcome::AskGate(order.try_into()?)),
        Kind::Refused(refusal) => Err(refusal.into()),
    }
}

impl OrderClient {
    /// Leaves out the ids that are unknown.
    pub async fn orders_by_id(
        &self,
        sale_id: SaleId,
        ids: &[OrderId],
        with_payments: bool,
    ) -> Result<Vec<Order>, Unavailable> {
        let ids = ids.iter().map(|id| id.0).collect();
        let request = GetOrdersRequest { sale_id: sale_id.0, ids, with_payments };
        Ok(convert_all(self.orders().get_orders(request).await?.into_inner().orders)?)
    }

    /// Newest first.
    pub async fn orders_of_buyer(
        &self,
        buyer_key: BuyerKey,
        after: Option<OrderId>,
        limit: usize,
    ) -> Result<Vec<Order>, CallError> {
        let request = ListBuyerOrdersRequest {
            holder: buyer_key.into(),
            limit: limit as i64,
            after_id: after.map(Into::into),
        };
        Ok(convert_all(self.orders().list_buyer_orders(request).await?.into_inner().orders)?)
    }

    /// All of a sale's orders, a page at a time. With `may_lag`, a replica may answer.
    pub fn order_pages(
        &self,
        sale_id: SaleId,
        may_lag: bool,
    ) -> impl Stream<Item = Result<Vec<Order>, Unavailable>> + use<> {
        let client = self.for_scans().orders();
        stream::try_unfold(Some(0), move |after_id| {
            let mut client = client.clone();
            async move {
                if after_id.is_none() {
                    return Ok(None);
                }
                let (sale_id, limit) = (Some(sale_id.0), MAX_PAGE as i64);
                let request =
                    FindOrdersRequest { sale_id, limit, after_id, may_lag, ..Default::default() };
                let orders = client.find_orders(request).await?.into_inner().orders;
                let next = orders.get(MAX_PAGE - 1).map(|order| order.id);
                Ok(Some((convert_all(orders)?, next)))
            }
        })
    }

    /// One transaction, with one result for each change.
    pub async fn change_orders(
        &self,
        sale_id: SaleId,
        changes: Vec<OrderChange>,
    ) -> Result<Vec<Result<ChangeOutcome, CallError>>, Unavailable> {
        let changes = changes.into_iter().map(Into::into).collect();
        let request = ChangeOrdersRequest { sale_id: sale_id.0, changes };
        let results = self.ledger().change_orders(request).await?.into_inner().results;
        Ok(results.into_iter().map(outcome).collect())
    }
}
