//! What the database knows of buyers, one batch at a time however large the crowd.

use std::sync::Arc;

use seckill_proto::{Buyer, GetStandingsRequest, Standing};

use super::Desk;
use crate::Unavailable;

impl Desk {
    pub async fn standing(self: &Arc<Self>, buyer: &Buyer) -> Result<Standing, Unavailable> {
        self.finding_standings.enqueue(buyer.clone(), self, Self::find_standings).answer().await
    }

    async fn find_standings(
        self: Arc<Self>,
        buyers: Vec<Buyer>,
    ) -> Result<Vec<Standing>, Unavailable> {
        let request = GetStandingsRequest { sale_id: self.sale_id(), buyers };
        Ok(self.parts.upstream.lists().get_standings(request).await?.into_inner().standings)
    }
}
