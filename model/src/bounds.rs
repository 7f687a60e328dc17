/// How much may happen in one run. Crashes, time-outs and lost messages need no bound of their own,
/// since each can befall an order only once.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Bounds {
    pub stock: i8,
    /// At most 3.
    pub orders: u8,
    pub cancels: u8,
    /// Flushes, rollbacks, repairs and repeats, in any mix.
    pub faults: u8,
}
