//! Finding orders: among the pending reservations first and in the database second. An order leaves
//! the first only after it has entered the second, so read this way round it is never missed.

use std::{collections::HashMap, sync::Arc, time::Duration};

use seckill_proto::{GetOrdersRequest, Order, OrderStatus, Reservation};
use tokio::time::Instant;

use super::Desk;
use crate::{
    Unavailable,
    gate::{Holder, Holding},
};

/// How long a request that needs a committed order waits for a queued one.
const WAIT_FOR_COMMIT: Duration = Duration::from_secs(3);

pub(super) type Found = Result<Option<Order>, Unavailable>;

impl Desk {
    pub async fn order(self: &Arc<Self>, order_id: i64) -> Found {
        self.finding_orders.enqueue(order_id, self, Self::find_orders).answer().await?
    }

    /// The order, if it is `holder`'s, once it is no longer queued, or as it is at `deadline` or on `stop`.
    pub async fn await_order(
        self: &Arc<Self>,
        order_id: i64,
        holder: Option<&[u8]>,
        deadline: Instant,
        stop: impl Future<Output = ()>,
    ) -> Found {
        let mut moves = self.position.subscribe();
        tokio::pin!(stop);
        loop {
            let order = self
                .order(order_id)
                .await?
                .filter(|order| holder.is_none_or(|holder| order.holder == holder));
            if order.as_ref().is_none_or(|order| order.status() != OrderStatus::Queued) {
                return Ok(order);
            }
            tokio::select! {
                biased;
                () = &mut stop => return Ok(order),
                () = tokio::time::sleep_until(deadline) => return Ok(order),
                _ = moves.changed() => {}
            }
        }
    }

    pub async fn committed_order(self: &Arc<Self>, order_id: i64, holder: Option<&[u8]>) -> Found {
        match self
            .await_order(order_id, holder, Instant::now() + WAIT_FOR_COMMIT, std::future::pending())
            .await?
        {
            Some(order) if order.status() == OrderStatus::Queued => {
                Err(Unavailable::new("the order is still queued", "no commit yet"))
            }
            found => Ok(found),
        }
    }

    /// Nobody is shown a reservation that a crash would lose, or one whose order exists.
    fn show_pending(&self, reservation: Reservation) -> Option<Order> {
        (self.parts.gate.is_durable() && !reservation.revival)
            .then(|| self.queued_order(reservation))
    }

    /// The holder's queued or live order.
    pub async fn order_of(self: &Arc<Self>, holder: Holder) -> Found {
        match self.holding(holder).await? {
            Some(holding) => self.held_order(holding).await,
            None => Ok(None),
        }
    }

    /// `None` if the order has died and the gate has not heard yet, or is being revived.
    pub(super) async fn held_order(self: &Arc<Self>, holding: Holding) -> Found {
        let order_id = match holding {
            Holding::Committed { order_id } => order_id,
            Holding::Pending(reservation) => {
                let order_id = reservation.order_id;
                if let Some(queued) = self.show_pending(*reservation) {
                    return Ok(Some(queued));
                }
                order_id
            }
        };
        Ok(self.order(order_id).await?.filter(|order| order.status().is_live()))
    }

    async fn holding(self: &Arc<Self>, holder: Holder) -> Result<Option<Holding>, Unavailable> {
        self.finding_holders.enqueue(holder, self, Self::find_holders).answer().await
    }

    /// The holder's order, if the database may not have it yet.
    pub async fn queued_order_of(self: &Arc<Self>, holder: Holder) -> Found {
        Ok(match self.holding(holder).await? {
            Some(Holding::Pending(reservation)) => self.show_pending(*reservation),
            _ => None,
        })
    }

    async fn find_holders(
        self: Arc<Self>,
        holders: Vec<Holder>,
    ) -> Result<Vec<Option<Holding>>, Unavailable> {
        self.at_open_gate(|| self.parts.gate.holdings(&self.gate_id, &holders)).await
    }

    /// Either source alone answers for the orders that it has; "no such order" takes both.
    async fn find_orders(self: Arc<Self>, ids: Vec<i64>) -> Result<Vec<Found>, Unavailable> {
        let mut found: HashMap<i64, Order> = HashMap::new();
        let mut failure = None;
        match self.parts.gate.pending(&self.gate_id, &ids).await {
            Ok(pending) => {
                let queued =
                    pending.into_iter().flatten().filter_map(|each| self.show_pending(each));
                found.extend(queued.map(|order| (order.id, order)));
            }
            Err(error) => failure = Some(error),
        }

        let others: Vec<i64> = ids.iter().copied().filter(|id| !found.contains_key(id)).collect();
        if !others.is_empty() {
            let request =
                GetOrdersRequest { sale_id: self.sale_id(), ids: others, with_payments: false };
            match self.parts.upstream.orders().get_orders(request).await {
                Ok(list) => {
                    found.extend(
                        list.into_inner().orders.into_iter().map(|order| (order.id, order)),
                    );
                }
                Err(status) => failure = Some(status.into()),
            }
        }
        let answer = |id| match (found.get(id), &failure) {
            (None, Some(error)) => Err(error.clone()),
            (order, _) => Ok(order.cloned()),
        };
        Ok(ids.iter().map(answer).collect())
    }
}
