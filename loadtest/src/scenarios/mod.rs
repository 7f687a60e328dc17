//! What each visitor does.

mod browse;
mod journey;
mod life;
mod paths;
mod payer;
mod purchases;
mod room;

pub use browse::Browse;
pub use journey::Journey;
pub use life::{Life, Payments};
pub use paths::SalePaths;
pub use payer::Payer;
pub use purchases::{Opening, Passes, Purchases};
pub use room::WaitingRoom;
