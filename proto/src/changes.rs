//! Short ways to make and to name a change.

use crate::{
    Change,
    change::{Kind, Plain},
};

impl From<Kind> for Change {
    fn from(kind: Kind) -> Self {
        Self { kind: Some(kind) }
    }
}

impl From<Plain> for Kind {
    fn from(plain: Plain) -> Self {
        Self::Plain(plain.into())
    }
}

impl Kind {
    pub fn plain(&self) -> Plain {
        match self {
            Self::Plain(number) => Plain::try_from(*number).unwrap_or_default(),
            _ => Plain::Unspecified,
        }
    }

    /// As an order's history and the operators' log have it.
    pub fn name(&self) -> &'static str {
        match (self, self.plain()) {
            (Self::Plain(_), Plain::Cancel) => "cancel",
            (Self::Plain(_), Plain::Expire) => "expire",
            (Self::Plain(_), Plain::MarkPaid) => "mark_paid",
            (Self::Plain(_), Plain::Fulfil) => "fulfil",
            (Self::Plain(_), Plain::Unspecified) => "unspecified",
            (Self::ExtendToMs(_), _) => "extend",
            (Self::Refund(_), _) => "refund",
            (Self::PaymentSucceeded(_), _) => "payment",
            (Self::RefundSucceeded(_), _) => "refund_succeeded",
            (Self::MarkRefunded(_), _) => "mark_refunded",
            (Self::SetMetadata(_), _) => "set_metadata",
        }
    }
}
