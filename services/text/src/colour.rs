//! A shop's colour, and what stays readable on it and beside it. Contrast is by WCAG's formula.

use std::{fmt, str::FromStr};

use seckill_domain::{ProfileField, ShopProfile};

/// What WCAG asks of a control against what surrounds it.
const LEAST_CONTRAST: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

#[derive(Debug, thiserror::Error)]
#[error("write it as six hexadecimal digits, like #d6331f")]
pub struct BadColour;

impl FromStr for Colour {
    type Err = BadColour;

    fn from_str(text: &str) -> Result<Self, BadColour> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_plain = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_plain).map(Self::new).ok_or(BadColour)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Default for Colour {
    fn default() -> Self {
        Self::new(0xd6331f)
    }
}

impl Colour {
    pub fn of(profile: &ShopProfile) -> Self {
        profile
            .get(ProfileField::AccentColor)
            .and_then(|text| text.parse().ok())
            .unwrap_or_default()
    }

    pub const fn new(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    fn contrast(self, other: Self) -> f64 {
        let [one, other] = [self, other].map(|colour| {
            let [red, green, blue] = colour.0.map(|byte| match f64::from(byte) / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                other => ((other + 0.055) / 1.055).powf(2.4),
            });
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        one.max(other) / one.min(other)
    }

    /// Black or white, whichever is read better on it.
    pub fn for_text(self) -> Self {
        let [black, white] = [0, 0xffffff].map(Self::new);
        if self.contrast(black) > self.contrast(white) { black } else { white }
    }

    /// Itself, or the nearest lighter or darker shade that stands out from the background.
    pub fn visible_on(self, background: Self) -> Self {
        let goal = background.for_text();
        let shade = |tenths: u16| {
            let mix = |at: usize| {
                (u16::from(self.0[at]) * (10 - tenths) + u16::from(goal.0[at]) * tenths) / 10
            };
            Self([0, 1, 2].map(|at| mix(at) as u8))
        };
        (0..10)
            .map(shade)
            .find(|shade| shade.contrast(background) >= LEAST_CONTRAST)
            .unwrap_or(goal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_a_colour_is_taken() {
        let read = |text: &str| text.parse().ok().map(|colour: Colour| colour.to_string());
        assert_eq!(read("0B3D91").unwrap(), "#0b3d91");
        assert_eq!(["red", "#+12345", "#fff", "#000000;}"].map(read), [None, None, None, None]);
    }

    #[test]
    fn any_colour_stands_out_by_day_and_by_night_and_so_does_the_text_on_it() {
        let backgrounds = [0xf6f6f7, 0x1a1a1f].map(Colour::new);
        assert!(Colour::new(0x111111).contrast(backgrounds[1]) < 1.2);
        assert_eq!(
            backgrounds.map(|each| Colour::default().visible_on(each)),
            [Colour::default(); 2]
        );
        for colour in (0..=0xffffff).step_by(0x1111).map(Colour::new) {
            for background in backgrounds {
                let shade = colour.visible_on(background);
                assert!(
                    shade.contrast(background) >= 3.0 && shade.contrast(shade.for_text()) >= 4.5,
                    "{colour}"
                );
            }
        }
    }
}
