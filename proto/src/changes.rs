//! Short ways to make a change.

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
}
