//! What each visitor does.

mod browse;
mod journey;
mod paths;
mod purchases;
mod room;

pub use browse::Browse;
pub use journey::Journey;
pub use paths::SalePaths;
pub use purchases::{Opening, Passes, Purchases};
pub use room::WaitingRoom;
