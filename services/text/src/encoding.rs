//! Bytes to text. A byte order mark always decides.

use anyhow::{Context, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub fn parse(name: &str) -> anyhow::Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("write a name such as utf-8, gbk, big5, shift_jis, euc-kr or windows-1252")
}

/// `country`, such as `cn`, helps with a text of very few characters.
pub fn detect(bytes: &[u8], country: Option<&str>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}

/// Lines end in `\n`. Also gives the encoding that was used.
pub fn decode(
    bytes: &[u8],
    encoding: &'static Encoding,
) -> anyhow::Result<(String, &'static Encoding)> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    ensure!(
        !is_damaged,
        "line {} is not valid {}: save the file as UTF-8",
        text.lines().take_while(|line| !line.contains('\u{FFFD}')).count() + 1,
        encoding.name()
    );
    Ok((text, encoding))
}

/// For settings and the like, where a guess could change a secret unseen.
pub fn utf8(bytes: &[u8]) -> anyhow::Result<String> {
    let text = decode(bytes, UTF_8)?.0;
    ensure!(!text.contains('\0'), "save the file as UTF-8");
    Ok(text)
}
