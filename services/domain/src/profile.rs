//! Who the shop is, on its pages, its receipts and its mails.

use std::collections::BTreeMap;

use crate::{
    names::named_enum,
    refusal::Refusal,
    require::{require, require_at_most, require_line},
    validation::check_address,
};

const MAX_LINE_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 2_000;

named_enum!(ProfileField {
    Name => "name",
    LogoUrl => "logo_url",
    AccentColor => "accent_color",
    SellerName => "seller_name",
    SellerAddress => "seller_address",
    SellerTaxId => "seller_tax_id",
    MailFooter => "mail_footer",
    TermsUrl => "terms_url",
    PrivacyUrl => "privacy_url",
});

/// In a change, an empty text removes its field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShopProfile(pub BTreeMap<ProfileField, String>);

impl ShopProfile {
    pub fn of(fields: impl IntoIterator<Item = (ProfileField, Option<String>)>) -> Self {
        Self(fields.into_iter().filter_map(|(field, text)| Some((field, text?))).collect())
    }

    pub fn get(&self, field: ProfileField) -> Option<&str> {
        self.0.get(&field).map(String::as_str)
    }

    /// What `self` lacks comes from `other`.
    pub fn over(&self, mut other: Self) -> Self {
        other.0.extend(self.0.clone());
        other
    }

    /// The seller's legal name, address and tax number, as far as they are given.
    pub fn imprint(&self) -> impl Iterator<Item = &str> {
        [ProfileField::SellerName, ProfileField::SellerAddress, ProfileField::SellerTaxId]
            .into_iter()
            .filter_map(|field| self.get(field))
            .flat_map(str::lines)
    }

    pub fn check_change(&self) -> Result<(), Refusal> {
        self.0.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(field, text)| {
            let name = field.name();
            match field {
                ProfileField::LogoUrl | ProfileField::TermsUrl | ProfileField::PrivacyUrl => {
                    check_address(name, text)
                }
                ProfileField::SellerAddress | ProfileField::MailFooter => {
                    require_at_most(name, text, MAX_TEXT_CHARS)
                }
                ProfileField::AccentColor => {
                    let digits = text.strip_prefix('#').unwrap_or(text);
                    require(
                        digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
                        || format!("{name}: write it as six hexadecimal digits, like #d6331f"),
                    )
                }
                _ => require_line(name, text, MAX_LINE_CHARS),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{ProfileField::*, *};

    fn with(field: ProfileField, text: &str) -> ShopProfile {
        ShopProfile::of([(field, Some(text.into()))])
    }

    #[test]
    fn a_value_that_would_break_a_page_or_a_header_is_refused_by_its_field() {
        for (field, good, bad) in [
            (Name, "Nord & Süd", "Nord\r\nBcc: x"),
            (TermsUrl, "/terms", "javascript:alert(1)"),
            (AccentColor, "#0A7d55", "#0a7d5;"),
            (MailFooter, "One\nTwo", &"x".repeat(2_001)),
        ] {
            assert_eq!([good, ""].map(|text| with(field, text).check_change()), [Ok(()), Ok(())]);
            let refusal = with(field, bad).check_change().unwrap_err().to_string();
            assert!(refusal.starts_with(field.name()), "{refusal}");
        }
    }
}
