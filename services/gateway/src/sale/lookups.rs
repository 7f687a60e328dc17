//! Finding orders: among the pending reservations first and in the database second. An order leaves
//! the first only after it has entered the second, so read this way round it is never missed.

use std::{collections::HashMap, sync::Arc, time::Duration};

use seckill_domain::{Buyer, BuyerKey, EligibilityFacts, Order, OrderId, OrderStatus, eligibility};
use seckill_proto::Reservation;
use tokio::time::Instant;

use super::{context::SaleContext, follower::Follower};
use crate::backends::{Unavailable, batcher::Batcher, gate::Holding};

/// How long a request that needs a committed order waits for a queued one.
const WAIT_FOR_COMMIT: Duration = Duration::from_secs(3);

type Found = Result<Option<Order>, Unavailable>;

pub struct Lookups {
    context: Arc<SaleContext>,
    follower: Arc<Follower>,
    orders: Batcher<OrderId, Found>,
    holdings: Batcher<BuyerKey, Option<Holding>>,
    facts: Batcher<Buyer, EligibilityFacts>,
}

impl Lookups {
    pub(super) fn new(context: Arc<SaleContext>, follower: Arc<Follower>) -> Self {
        Self {
            context,
            follower,
            orders: Batcher::new("find orders"),
            holdings: Batcher::new("find holds"),
            facts: Batcher::new("find eligibility facts"),
        }
    }

    pub async fn order(&self, id: OrderId) -> Found {
        self.orders.enqueue(id, &self.context, find_orders).answer().await?
    }

    /// The order once it is no longer queued, or as it is at `deadline` or on `stop`. With an
    /// `owner`, another buyer's order is not found.
    pub async fn await_order(
        &self,
        id: OrderId,
        owner: Option<BuyerKey>,
        deadline: Instant,
        stop: impl Future<Output = ()>,
    ) -> Found {
        let mut moves = self.follower.reader.moves();
        tokio::pin!(stop);
        loop {
            let order = self.order(id).await?;
            let order = order.filter(|order| owner.is_none_or(|key| order.buyer_key == key));
            if order.as_ref().is_none_or(|order| order.status != OrderStatus::Queued) {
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

    pub async fn committed_order(&self, id: OrderId, owner: Option<BuyerKey>) -> Found {
        let deadline = Instant::now() + WAIT_FOR_COMMIT;
        match self.await_order(id, owner, deadline, std::future::pending()).await? {
            Some(order) if order.status == OrderStatus::Queued => {
                Err(Unavailable::new("the order is still queued", "no commit yet"))
            }
            found => Ok(found),
        }
    }

    /// The buyer's queued or live order.
    pub async fn order_of(&self, buyer_key: BuyerKey) -> Found {
        match self.holding(buyer_key).await? {
            Some(holding) => self.held_order(holding).await,
            None => Ok(None),
        }
    }

    /// The buyer's order, if the database may not have it yet.
    pub async fn queued_order_of(&self, buyer_key: BuyerKey) -> Found {
        Ok(match self.holding(buyer_key).await? {
            Some(Holding::Pending(reservation)) => show_pending(&self.context, *reservation),
            _ => None,
        })
    }

    /// `None` if the order has died and the gate has not heard yet, or is being revived.
    pub(super) async fn held_order(&self, holding: Holding) -> Found {
        let order_id = match holding {
            Holding::Committed { order_id } => order_id,
            Holding::Pending(reservation) => {
                let order_id = reservation.order_id;
                if let Some(queued) = show_pending(&self.context, *reservation) {
                    return Ok(Some(queued));
                }
                order_id
            }
        };
        Ok(self.order(OrderId(order_id)).await?.filter(|order| order.status.is_live()))
    }

    /// What the database knows of a buyer. It names a live order only if `eligibility::needs_orders`.
    pub async fn facts(&self, buyer: &Buyer) -> Result<EligibilityFacts, Unavailable> {
        let find = |context: Arc<SaleContext>, buyers| async move {
            let without_orders = !eligibility::needs_orders(&context.snapshot().sale);
            context.deps.order_client.eligibility_facts(context.id(), buyers, without_orders).await
        };
        self.facts.enqueue(buyer.clone(), &self.context, find).answer().await
    }

    async fn holding(&self, buyer_key: BuyerKey) -> Result<Option<Holding>, Unavailable> {
        let find = |follower: Arc<Follower>, keys: Vec<BuyerKey>| async move {
            let context = &*follower.reader.context;
            follower
                .at_open_gate(|| async {
                    context.deps.gate.holdings(&context.gate_id(), &keys).await
                })
                .await
        };
        self.holdings.enqueue(buyer_key, &self.follower, find).answer().await
    }
}

/// Nobody is shown a reservation that a crash would lose, or one whose order exists.
fn show_pending(context: &SaleContext, reservation: Reservation) -> Option<Order> {
    if !context.deps.gate.is_durable() || reservation.revival {
        return None;
    }
    Some(context.snapshot().queued_order(reservation.try_into().ok()?))
}

/// Either source alone answers for the orders that it has; "no such order" takes both.
async fn find_orders(
    context: Arc<SaleContext>,
    ids: Vec<OrderId>,
) -> Result<Vec<Found>, Unavailable> {
    let mut found: HashMap<OrderId, Order> = HashMap::new();
    let mut failure = None;
    let stored_ids: Vec<i64> = ids.iter().map(|id| id.0).collect();
    match context.deps.gate.pending(&context.gate_id(), &stored_ids).await {
        Ok(pending) => {
            let queued =
                pending.into_iter().flatten().filter_map(|each| show_pending(&context, each));
            found.extend(queued.map(|order| (order.id, order)));
        }
        Err(error) => failure = Some(error),
    }

    let others: Vec<OrderId> = ids.iter().copied().filter(|id| !found.contains_key(id)).collect();
    if !others.is_empty() {
        match context.deps.order_client.orders_by_id(context.id(), &others, false).await {
            Ok(orders) => found.extend(orders.into_iter().map(|order| (order.id, order))),
            Err(error) => failure = Some(error),
        }
    }
    let answer = |id| match (found.get(id), &failure) {
        (None, Some(error)) => Err(error.clone()),
        (order, _) => Ok(order.cloned()),
    };
    Ok(ids.iter().map(answer).collect())
}
