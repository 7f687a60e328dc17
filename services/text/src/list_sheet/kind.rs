//! What a list holds, and the headings that people give it.

use anyhow::ensure;
use seckill_domain::{
    ListKind,
    limits::{MAX_BUYER_ID_BYTES, MAX_CODE_BYTES},
};

use crate::{
    sheet::{
        headings::{is_among, key},
        rows::Row,
    },
    values::{address, cells},
};

const ADDRESS_HEADINGS: &str = "email emails emailaddress emailaddresses mail emailadresse mailadresse correo correoelectrónico \
    courriel adresseemail 邮箱 电子邮箱 邮箱地址 电子邮件 メール メールアドレス";
const ADDRESS_WORDS: &str = "mail correo courriel 邮箱 邮件 メール";
const ID_HEADINGS: &str = "buyer buyers buyerid sub userid customerid käufer kundennummer comprador acheteur 买家 用户id 購入者";
const CODE_HEADINGS: &str = "code codes coupon coupons couponcode couponcodes vouchercodes discountcodes key keys pin voucher vouchers ticket tickets accesscode accesscodes presalecode \
    promocode promocodes discountcode vouchercode gutschein gutscheincode zugangscode código códigos cupón 券码 兑换码 预售码 コード";
const CODE_WORDS: &str =
    "code coupon voucher gutschein código codigo cupón serial licen 码 碼 券 コード クーポン";
/// Codes of other things.
const OTHER_CODES: &str = "post zip country currency product item area pays país producto produit länder 邮政 手机 电话 商品";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Buyers,
    Codes,
}

/// How well a heading fits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// `ID`, which often only counts the rows.
    Weak,
    /// `Customer email`
    Partly,
    Fully,
}

fn has_word(key: &str, words: &str) -> bool {
    words.split(' ').any(|word| key.contains(word))
}

impl Kind {
    pub fn of(list: ListKind) -> Self {
        if matches!(list, ListKind::Codes | ListKind::Access) { Self::Codes } else { Self::Buyers }
    }

    pub fn heads_addresses(heading: &str) -> bool {
        has_word(&key(heading), ADDRESS_WORDS)
    }

    pub fn fit(self, heading: &str) -> Fit {
        if heading.len() > 60
            || heading.contains(|it: char| it.is_ascii_digit() || ",;|\t".contains(it))
            || address::looks_like(heading)
        {
            return Fit::None;
        }
        match (self, key(heading)) {
            (Self::Buyers, key)
                if is_among(&key, ADDRESS_HEADINGS) || is_among(&key, ID_HEADINGS) =>
            {
                Fit::Fully
            }
            (Self::Buyers, key) if has_word(&key, ADDRESS_WORDS) => Fit::Partly,
            (Self::Buyers, key) if key == "id" => Fit::Weak,
            (Self::Codes, key) if is_among(&key, CODE_HEADINGS) => Fit::Fully,
            (Self::Codes, key) if has_word(&key, CODE_WORDS) && !has_word(&key, OTHER_CODES) => {
                Fit::Partly
            }
            _ => Fit::None,
        }
    }

    pub fn is_plain_heading(self, cell: &str) -> bool {
        self.fit(cell) == Fit::Fully
    }

    pub fn header_score(self, row: &Row) -> usize {
        let width = row.filled().count();
        // Alone in its row, MYCODE or ismail_k is a value, and Promocode at the top a heading.
        let reads_as_words = |cell: &str| {
            let is_word = cell.contains(char::is_lowercase)
                && (cell.contains('_') || cell.starts_with(char::is_uppercase));
            width > 1
                || self == Self::Codes
                    && (cell.contains(' ') || !cell.is_ascii() || (is_word && row.number == 1))
        };
        let fits = row.filled().map(|cell| (self.fit(cell), cell));
        let best = fits
            .filter(|(fit, cell)| *fit != Fit::Partly || reads_as_words(cell))
            .map(|(fit, _)| fit)
            .max();
        let has_value = match self {
            Self::Buyers => row.filled().any(address::looks_like),
            Self::Codes => {
                best != Some(Fit::Fully)
                    && row.filled().any(|cell| cell.contains(|it: char| it.is_ascii_digit()))
            }
        };
        match best {
            None | Some(Fit::None) => 0,
            _ if has_value => 0,
            // A title such as "Coupons" is narrower than the header below it.
            Some(fit) => width.min(2) * 10 + fit as usize,
        }
    }

    /// What most of the column's values are like decides what else can be one.
    pub fn value(
        self,
        cell: &str,
        has_addresses: bool,
        has_spaces: bool,
    ) -> anyhow::Result<String> {
        cells::code(cell)?;
        let most = if self == Self::Codes { MAX_CODE_BYTES } else { MAX_BUYER_ID_BYTES };
        let value = if self == Self::Buyers && address::looks_like(cell) {
            address::parse(cell)?
        } else {
            cell.to_owned()
        };
        ensure!(
            value.len() <= most && !value.contains(char::is_control),
            "a value must be one line of at most {most} bytes"
        );
        let is_broken = has_addresses && !value.contains('@') && value.contains(['.', ' ']);
        ensure!(!is_broken, "this is no e-mail address: mend it, or remove it");
        ensure!(
            has_spaces || !value.contains(char::is_whitespace),
            "this has a space, and reads like a remark: mend it, or remove it"
        );
        let is_listed = value.split_once(' ').is_some_and(|(mark, _)| {
            ["-", "*", "•"].contains(&mark)
                || mark.strip_suffix(['.', ')']).is_some_and(cells::is_digits)
        });
        ensure!(!is_listed, "it starts with a list's number or bullet: remove that");
        ensure!(!value.ends_with([',', ';', '；', '，']), "it ends with a stray mark: remove that");
        Ok(value)
    }
}
