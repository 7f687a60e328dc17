//! How the storefront and the console look.

use clap::Args;
use seckill_gateway::Brand;

use super::check::{Check, WEB, base_url, given, url_with};

#[derive(Args)]
#[command(next_help_heading = "Pages")]
pub struct PageArgs {
    /// The shop's name [default: Flash sales]
    #[arg(long, env = "SECKILL_SHOP_NAME")]
    shop_name: Option<String>,
    /// The address of its logo
    #[arg(long, env = "SECKILL_LOGO_URL")]
    logo_url: Option<String>,
    /// The colour of buttons [default: #d6331f]
    #[arg(long, env = "SECKILL_ACCENT_COLOR")]
    accent_color: Option<String>,
    /// The address of its terms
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
    pub fn check(&self, check: &mut Check) -> Option<Brand> {
        let web = |text: &str| url_with(WEB, text).map(String::from);
        let web_or_own =
            |text: &str| if text.starts_with('/') { Ok(text.to_owned()) } else { web(text) };
        let accent = given(&self.accent_color).or(Some("#d6331f".into()));
        let accent = check.optional("SECKILL_ACCENT_COLOR", &accent, |text| Ok(text.parse()?));
        Some(Brand {
            name: given(&self.shop_name).unwrap_or_else(|| "Flash sales".into()),
            logo_url: check.optional("SECKILL_LOGO_URL", &self.logo_url, web_or_own),
            terms_url: check.optional("SECKILL_TERMS_URL", &self.terms_url, web_or_own),
            privacy_url: check.optional("SECKILL_PRIVACY_URL", &self.privacy_url, web_or_own),
            sign_in_url: check.optional("SECKILL_SIGN_IN_URL", &self.sign_in_url, web),
            asset_url: check.optional("SECKILL_ASSET_URL", &self.asset_url, base_url),
            accent: accent?,
        })
    }
}
