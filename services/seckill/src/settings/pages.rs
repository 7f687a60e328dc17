//! How the storefront and the console look.

use clap::Args;
use seckill_domain::{ProfileField, ShopProfile};
use seckill_gateway::{Brand, Colour};

use super::{
    check::{Check, WEB, base_url, url_with},
    letterhead::web_or_own,
};

#[derive(Args)]
#[command(next_help_heading = "Pages")]
pub struct PageArgs {
    /// The address of the shop's terms
    #[arg(long, env = "SECKILL_TERMS_URL")]
    terms_url: Option<String>,
    /// The address of its privacy notice
    #[arg(long, env = "SECKILL_PRIVACY_URL")]
    privacy_url: Option<String>,
    /// The shop's own sign-in page, which sends buyers back with a JWT
    #[arg(long, env = "SECKILL_SIGN_IN_URL")]
    sign_in_url: Option<String>,
    /// A CDN that fetches /assets/ from the gateway
    #[arg(long, env = "SECKILL_ASSET_URL")]
    asset_url: Option<String>,
}

impl PageArgs {
    pub fn check(&self, check: &mut Check, shop: &ShopProfile) -> Brand {
        let web = |text: &str| url_with(WEB, text).map(String::from);
        Brand {
            name: shop.get(ProfileField::Name).unwrap_or("Flash sales").into(),
            logo_url: shop.get(ProfileField::LogoUrl).map(Into::into),
            terms_url: check.optional("SECKILL_TERMS_URL", &self.terms_url, web_or_own),
            privacy_url: check.optional("SECKILL_PRIVACY_URL", &self.privacy_url, web_or_own),
            sign_in_url: check.optional("SECKILL_SIGN_IN_URL", &self.sign_in_url, web),
            asset_url: check.optional("SECKILL_ASSET_URL", &self.asset_url, base_url),
            accent: Colour::of(shop),
        }
    }
}
