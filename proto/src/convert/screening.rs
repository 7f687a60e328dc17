use seckill_domain::mailbox::Claim;

use super::malformed::Malformed;
use crate::generated as proto;

impl From<Claim> for proto::MailboxClaim {
    fn from(claim: Claim) -> Self {
        Self { mailbox: claim.mailbox.into(), holder: claim.holder.into() }
    }
}

impl TryFrom<proto::MailboxClaim> for Claim {
    type Error = Malformed;

    fn try_from(claim: proto::MailboxClaim) -> Result<Self, Malformed> {
        Ok(Self {
            mailbox: claim.mailbox.try_into().map_err(|_| Malformed("mailbox"))?,
            holder: claim.holder.try_into().map_err(|_| Malformed("holder"))?,
        })
    }
}
