//! What can happen.

use crate::{Buyer, OrderId, gate::Page};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Reserve(OrderId, Buyer),
    /// The queue confirms, and the buyer gets 202.
    Publish(OrderId),
    /// The buyer gets 202 without a confirm. If the message does arrive, that is the same as
    /// [`Step::Publish`] or, later, [`Fault::RepeatCommit`].
    TimeOut(OrderId),
    /// The gateway dies between reserving and publishing.
    Crash(OrderId),
    Deliver(OrderId),
    LoseMessage(OrderId),
    Sweep(OrderId),
    Cancel(OrderId),
    ReadPage(Page),
    ApplyPage(Page),
    Fault(Fault),
}

/// These could go on for ever, so they come out of a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A redelivery, or a publish or a sweep that was held up for any length of time.
    RepeatCommit(OrderId),
    /// A reservation reaches the gate for a second time, which its contract allows.
    RepeatReserve(OrderId),
    Repair,
    Flush,
    /// The replica or the file stops here.
    Snapshot,
    /// Paid for by its snapshot.
    RollBack,
}
