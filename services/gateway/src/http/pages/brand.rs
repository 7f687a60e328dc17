//! How a shop wants its pages to look.

use seckill_domain::{ProfileField, ShopProfile};
pub use seckill_text::colour::Colour;
use url::Url;

#[derive(Clone)]
pub struct Brand {
    pub name: String,
    pub accent: Colour,
    pub logo_url: Option<String>,
    pub terms_url: Option<String>,
    pub privacy_url: Option<String>,
    /// The shop's own sign-in, which sends the buyer back with a JWT.
    pub sign_in_url: Option<String>,
    /// What the addresses of scripts and styles start with, if not the gateway's own.
    pub asset_url: Option<Url>,
}

/// The least favourable that a control stands on in base.css.
const LIGHT_BACKGROUND: Colour = Colour::new(0xf6f6f7);
const DARK_BACKGROUND: Colour = Colour::new(0x1a1a1f);

/// By day a pale button keeps its colour, and its outline sets it off.
pub(super) fn theme(accent: Colour) -> String {
    let rule = |fill: Colour, line: Colour| {
        format!(
            ":root {{ --accent: {fill}; --on-accent: {}; --accent-line: {line}; }}",
            fill.for_text()
        )
    };
    let [day, night] = [LIGHT_BACKGROUND, DARK_BACKGROUND].map(|each| accent.visible_on(each));
    format!(
        "{}\n@media screen and (prefers-color-scheme: dark) {{ {} }}\n",
        rule(accent, day),
        rule(night, night)
    )
}

impl Brand {
    /// What only the pages need of the settings.
    pub(crate) fn links(&self) -> ShopProfile {
        ShopProfile::of([
            (ProfileField::LogoUrl, self.logo_url.clone()),
            (ProfileField::TermsUrl, self.terms_url.clone()),
            (ProfileField::PrivacyUrl, self.privacy_url.clone()),
        ])
    }

    pub(super) fn with(&self, profile: &ShopProfile) -> Self {
        let text = |field| profile.get(field).map(String::from);
        Self {
            name: text(ProfileField::Name).unwrap_or_else(|| self.name.clone()),
            accent: Colour::of(profile),
            logo_url: text(ProfileField::LogoUrl),
            terms_url: text(ProfileField::TermsUrl),
            privacy_url: text(ProfileField::PrivacyUrl),
            ..self.clone()
        }
    }

    /// As the last release wrote it, whose pages ask for it by its hash.
    pub(super) fn released_theme(&self) -> String {
        let text = &self.accent.for_text().to_string()[..4];
        format!(":root {{ --accent: {}; --on-accent: {text}; }}\n", self.accent)
    }
}
