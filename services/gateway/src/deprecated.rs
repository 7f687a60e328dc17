//! Names of release 0.1.0 that have since changed. Each is exported under its old path.

use std::time::Duration;

// A type alias would break `use Errand::*`, so the compiler cannot warn of this one.
#[deprecated(note = "use `room::RoomAction`")]
pub use crate::backends::room::RoomAction as Errand;
use crate::backends::{gate, room};

#[deprecated(note = "use `gate::Hold`")]
pub type Claim = gate::Hold;

#[deprecated(note = "use `seckill_domain::BuyerKey`")]
pub type Holder = seckill_domain::BuyerKey;

#[deprecated(note = "use `gate::FOLLOWER_LEASE_LASTS`")]
pub const TURN_LASTS: Duration = gate::FOLLOWER_LEASE_LASTS;

#[deprecated(note = "use `room::RoomConfig`")]
pub type Door = room::RoomConfig;

#[deprecated(note = "use `room::ShuffleKey`")]
pub type Lots = room::ShuffleKey;
