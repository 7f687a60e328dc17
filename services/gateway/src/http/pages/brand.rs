//! How a shop wants its pages to look.

use std::str::FromStr;

use url::Url;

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

#[derive(Clone, Copy)]
pub struct Colour(u32);

#[derive(Debug, thiserror::Error)]
#[error("write it as six hexadecimal digits, like #d6331f")]
pub struct BadColour;

impl FromStr for Colour {
    type Err = BadColour;

    fn from_str(text: &str) -> Result<Self, BadColour> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_plain = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_plain).map(Self).ok_or(BadColour)
    }
}

impl Colour {
    /// Black or white, whichever has the better contrast on it by WCAG's formula.
    fn readable_text(self) -> &'static str {
        let [_, red, green, blue] =
            self.0.to_be_bytes().map(|byte| match f64::from(byte) / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                other => ((other + 0.055) / 1.055).powf(2.4),
            });
        if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 { "#000" } else { "#fff" }
    }

    pub(super) fn as_theme(self) -> String {
        format!(":root {{ --accent: #{:06x}; --on-accent: {}; }}\n", self.0, self.readable_text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_on_the_accent_stays_readable_and_nothing_but_a_colour_is_taken() {
        let text = |accent: &str| accent.parse().map(Colour::readable_text).ok();
        assert_eq!(["#ffd400", "0B3D91"].map(text), [Some("#000"), Some("#fff")]);
        assert_eq!(["red", "#+12345", "#fff", "#000000;}"].map(text), [None; 4]);
    }
}
