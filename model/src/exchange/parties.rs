/// A holder at the gate, with the id of its one order: the order that is exchanged, then the
/// purchases, then the claims.
pub type Party = usize;
pub type Variant = usize;

pub const EXCHANGED: Party = 0;
pub const PURCHASES: [Party; 2] = [1, 2];
pub const CLAIMS: [Party; 2] = [3, 4];
pub const PARTIES: usize = 5;
