//! Buyers in one sale who may be one person. It only suggests: families share addresses.

use core::net::{IpAddr, Ipv6Addr};
use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use crate::{buyer::BuyerKey, details::PostalAddress, names::named_enum, search::plain};

/// Fewer are no phone number. With no more, the country's code and the leading 0 do not count.
const PHONE_DIGITS: std::ops::RangeInclusive<usize> = 6..=9;

named_enum!(
    /// The strongest sign comes first.
    Likeness {
        Card => "card",
        Address => "address",
        Phone => "phone",
        SignInAddress => "sign_in_address",
    }
);

/// Something that buyers may share.
pub struct Mark {
    likeness: Likeness,
    /// What is compared.
    key: String,
    shown: String,
}

impl Mark {
    /// Whatever the name, capitals, accents, spaces and punctuation.
    pub fn address(address: &PostalAddress) -> Self {
        let PostalAddress { line1, line2, postal_code, city, country, .. } = address;
        let town = if postal_code.is_empty() { city } else { postal_code };
        let mut key = plain(&format!("{line1}{line2}{town}{country}")).replace('ß', "ss");
        key.retain(char::is_alphanumeric);
        let shown = PostalAddress { name: String::new(), ..address.clone() }.lines().join(", ");
        Self { likeness: Likeness::Address, key, shown }
    }

    pub fn phone(number: &str) -> Option<Self> {
        let digits = plain(number).into_bytes().into_iter().rev().filter(u8::is_ascii_digit);
        let key: String = digits.take(*PHONE_DIGITS.end()).map(char::from).collect();
        let mark = Self { likeness: Likeness::Phone, key, shown: number.into() };
        PHONE_DIGITS.contains(&mark.key.len()).then_some(mark)
    }

    pub fn card(fingerprint: &str, shown: &str) -> Self {
        Self { likeness: Likeness::Card, key: fingerprint.into(), shown: shown.into() }
    }

    /// One IPv6 subscriber has a whole /64.
    pub fn sign_in_address(address: IpAddr) -> Self {
        let key = match address {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(it) => format!("{}/64", Ipv6Addr::from_bits(it.to_bits() >> 64 << 64)),
        };
        Self { likeness: Likeness::SignInAddress, shown: key.clone(), key }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Group {
    pub likeness: Likeness,
    /// As the first of them gave it.
    pub value: String,
    pub buyers: Vec<BuyerKey>,
}

#[derive(Default)]
pub struct LookAlikes(HashMap<(Likeness, String), Group>);

impl LookAlikes {
    pub fn add(&mut self, buyer: BuyerKey, Mark { likeness, key, shown }: Mark) {
        let new = || Group { likeness, value: shown, buyers: Vec::with_capacity(1) };
        self.0.entry((likeness, key)).or_insert_with(new).buyers.push(buyer);
    }

    /// Of two buyers or more: the strongest sign first, and then the largest.
    pub fn into_groups(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.into_values().filter(|it| it.buyers.len() > 1).collect();
        groups.retain_mut(|group| {
            let mut seen = HashSet::new();
            group.buyers.retain(|buyer| seen.insert(*buyer));
            group.buyers.len() > 1
        });
        groups.sort_by_cached_key(|it| (it.likeness, Reverse(it.buyers.len()), it.value.clone()));
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(marks: impl IntoIterator<Item = (u8, Mark)>) -> Vec<(String, Vec<u8>)> {
        let mut all = LookAlikes::default();
        marks.into_iter().for_each(|(buyer, mark)| all.add([buyer; 16], mark));
        let short = |it: Group| (it.value, it.buyers.iter().map(|key| key[0]).collect());
        all.into_groups().into_iter().map(short).collect()
    }

    #[test]
    fn spellings_of_one_address_are_one_and_neighbours_are_not() {
        let at = |line1: &str, line2: &str| {
            let (line1, line2, postal_code) = (line1.into(), line2.into(), "01067".into());
            Mark::address(&PostalAddress { line1, line2, postal_code, ..Default::default() })
        };
        let marks = [
            (1, at("Königstraße 4", "")),
            (2, at("KONIG-STRASSE", "4.")),
            (3, at("Königstraße 5", "")),
            (4, at("Königstraße 4", "Flat 2")),
        ];
        assert_eq!(groups(marks), [("Königstraße 4, 01067".into(), vec![1, 2])]);
    }

    #[test]
    fn a_phone_is_the_same_with_its_countrys_code_and_one_buyer_is_no_group() {
        let phone = |number| Mark::phone(number).unwrap();
        let marks = [
            (1, phone("+49 170 1234567")),
            (2, phone("0170/123 45 67")),
            (3, phone("0170 7654321")),
            (3, phone("0170 7654321")),
        ];
        assert_eq!(groups(marks), [("+49 170 1234567".into(), vec![1, 2])]);
        assert!(Mark::phone("n/a 0").is_none());
    }

    #[test]
    fn an_ipv6_subscriber_is_one_address() {
        let from = |text: &str| Mark::sign_in_address(text.parse().unwrap());
        let marks =
            [(1, from("2001:db8::1")), (2, from("2001:db8::2")), (3, from("2001:db8:0:1::1"))];
        assert_eq!(groups(marks), [("2001:db8::/64".into(), vec![1, 2])]);
    }
}
