//! Who was first with a mailbox or an invitation, batched.

use std::sync::Arc;

use seckill_domain::{limits::MAX_PAGE, mailbox::Claim};

use super::context::SaleContext;
use crate::backends::{Unavailable, batcher::Batcher};

pub struct Mailboxes {
    context: Arc<SaleContext>,
    mailboxes: Batcher<Claim, bool>,
    invitations: Batcher<Claim, bool>,
}

impl Mailboxes {
    pub(super) fn new(context: Arc<SaleContext>) -> Self {
        Self {
            context,
            mailboxes: Batcher::new("claim mailboxes"),
            invitations: Batcher::new("claim invitations"),
        }
    }

    /// Whether it is the buyer's. This costs the database nothing: the commit decides again.
    pub async fn claim(&self, claim: Claim) -> Result<bool, Unavailable> {
        self.mailboxes.enqueue(claim, &self.context, claim_all).answer().await
    }

    /// Straight in the database, since only the pass depends on it.
    pub async fn claim_invitation(&self, claim: Claim) -> Result<bool, Unavailable> {
        let claim_all = |context: Arc<SaleContext>, claims| async move {
            context.deps.order_client.claim_mailboxes(context.id(), claims).await
        };
        self.invitations.enqueue(claim, &self.context, claim_all).answer().await
    }
}

async fn claim_all(
    context: Arc<SaleContext>,
    claims: Vec<Claim>,
) -> Result<Vec<bool>, Unavailable> {
    let (deps, sale_id) = (&context.deps, context.id());
    if let Some(outcomes) = deps.counts.claim_mailboxes(sale_id.0, &claims).await? {
        return Ok(outcomes);
    }
    let mut next = Some(Vec::new());
    while let Some(after) = next {
        let page = deps.order_client.mailboxes(sale_id, after).await?;
        next = page.get(MAX_PAGE - 1).map(|last| last.mailbox.into());
        deps.counts.restore_mailboxes(sale_id.0, &page, next.is_none()).await?;
    }
    let outcomes = deps.counts.claim_mailboxes(sale_id.0, &claims).await?;
    outcomes.ok_or_else(|| {
        Unavailable::new("the sale is being loaded", "its mailboxes were lost again")
    })
}
