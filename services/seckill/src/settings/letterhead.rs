//! Who the shop is, on its pages, its receipts and its mails. What is not set here can be set in the console.

use clap::Args;
use seckill_domain::{ProfileField, ShopProfile};
use seckill_text::{catalogs::Catalogs, colour::Colour};

use super::check::{Check, WEB, given, url_with};

#[derive(Args)]
#[command(next_help_heading = "The shop")]
pub struct LetterheadArgs {
    /// The shop's name [default: Flash sales]
    #[arg(long, env = "SECKILL_SHOP_NAME")]
    shop_name: Option<String>,
    /// The address of its logo
    #[arg(long, env = "SECKILL_LOGO_URL")]
    logo_url: Option<String>,
    /// The colour of buttons [default: #d6331f]
    #[arg(long, env = "SECKILL_ACCENT_COLOR")]
    accent_color: Option<String>,
    /// The seller's legal name [default: the shop's name]
    #[arg(long, env = "SECKILL_SELLER_NAME")]
    seller_name: Option<String>,
    /// The seller's postal address
    #[arg(long, env = "SECKILL_SELLER_ADDRESS")]
    seller_address: Option<String>,
    /// The seller's VAT or tax number
    #[arg(long, env = "SECKILL_SELLER_TAX_ID")]
    seller_tax_id: Option<String>,
    /// Words at the end of every mail
    #[arg(long, env = "SECKILL_MAIL_FOOTER")]
    mail_footer: Option<String>,
    /// A folder of Fluent files, such as de.ftl, that change wordings or add languages
    #[arg(long, env = "SECKILL_LANGUAGES_DIR")]
    languages_dir: Option<String>,
}

pub fn web_or_own(text: &str) -> anyhow::Result<String> {
    if text.starts_with('/') { Ok(text.to_owned()) } else { url_with(WEB, text).map(String::from) }
}

impl LetterheadArgs {
    pub fn check(&self, check: &mut Check) -> ShopProfile {
        check.optional("SECKILL_LANGUAGES_DIR", &self.languages_dir, |folder| {
            Catalogs::with_folder(folder.as_ref())?.install()
        });
        let accent = check.optional("SECKILL_ACCENT_COLOR", &self.accent_color, |text| {
            Ok(text.parse::<Colour>()?.to_string())
        });
        ShopProfile::of([
            (ProfileField::Name, given(&self.shop_name)),
            (ProfileField::LogoUrl, check.optional("SECKILL_LOGO_URL", &self.logo_url, web_or_own)),
            (ProfileField::AccentColor, accent),
            (ProfileField::SellerName, given(&self.seller_name)),
            (ProfileField::SellerAddress, given(&self.seller_address)),
            (ProfileField::SellerTaxId, given(&self.seller_tax_id)),
            (ProfileField::MailFooter, given(&self.mail_footer)),
        ])
    }
}
