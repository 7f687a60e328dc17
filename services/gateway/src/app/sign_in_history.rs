//! Noting each sign-in. None fails because it could not be noted.

use std::{net::IpAddr, sync::Arc, time::Duration};

use moka::sync::Cache;
use seckill_domain::BuyerKey;
use seckill_platform::clock;

use super::{identity::SignedIn, limits::Origin};
use crate::backends::{
    batcher::{Batcher, Pending},
    order_client::{OrderClient, SignIn},
};

const MAX_DEVICE_CHARS: usize = 300;
/// A shop's token can be presented any number of times.
const SAME_ARRIVAL_FOR: Duration = Duration::from_secs(600);
const MAX_ARRIVALS: u64 = 200_000;

pub struct Visitor {
    pub origin: Origin,
    /// The `User-Agent`.
    pub device: String,
}

pub struct SignInHistory {
    order_client: Arc<OrderClient>,
    recording: Batcher<SignIn, ()>,
    arrivals: Cache<(BuyerKey, IpAddr), ()>,
}

impl SignInHistory {
    pub fn new(order_client: OrderClient) -> Self {
        let arrivals =
            Cache::builder().max_capacity(MAX_ARRIVALS).time_to_live(SAME_ARRIVAL_FOR).build();
        Self {
            order_client: order_client.into(),
            recording: Batcher::new("record sign-ins"),
            arrivals,
        }
    }

    pub async fn note(&self, who: &SignedIn, visitor: &Visitor, method: &str) {
        if let Err(error) = self.enqueue(who, visitor, method).answer().await {
            tracing::debug!(%error, "a sign-in is missing from the history");
        }
    }

    /// In the background: a shop's buyers can sign in while the database is away.
    pub fn note_arrival(&self, who: &SignedIn, visitor: &Visitor) {
        if self.arrivals.entry((who.key, visitor.origin.client)).or_default().is_fresh() {
            self.enqueue(who, visitor, "shop");
        }
    }

    fn enqueue(&self, who: &SignedIn, visitor: &Visitor, method: &str) -> Pending<()> {
        let sign_in = SignIn {
            holder: who.key.into(),
            at_ms: clock::now_ms(),
            address: visitor.origin.client.to_string(),
            device: visitor.device.chars().take(MAX_DEVICE_CHARS).collect(),
            method: method.into(),
            email: who.buyer.email.clone(),
        };
        let record_all = |client: Arc<OrderClient>, sign_ins: Vec<_>| async move {
            let done = vec![(); sign_ins.len()];
            Ok(client.record_sign_ins(sign_ins).await.map(|()| done)?)
        };
        self.recording.enqueue(sign_in, &self.order_client, record_all)
    }
}
