//! What shows a buyer that a mail is from the shop.

use seckill_text::colour::Colour;

pub(super) const PAPER: Colour = Colour::new(0xffffff);

#[derive(Clone, Default)]
pub struct Letterhead {
    pub shop_name: Option<String>,
    /// Like an item's picture, it may be a path at the gateway.
    pub logo_url: Option<String>,
    pub accent: Colour,
    /// The seller's legal name, address and tax number, as far as they are given.
    pub imprint: Vec<String>,
}
