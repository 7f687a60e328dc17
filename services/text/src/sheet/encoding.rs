//! Bytes to text. A wrong guess would put garbled names on sale, so doubt is an error.

use anyhow::{Context, ensure};
use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::mistakes::quoted;

/// How .xlsx, .ods and .xls files start.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

pub fn parse(name: &str) -> anyhow::Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("write a name such as utf-8, gbk, big5, shift_jis, euc-kr or windows-1252")
}

/// Every line of the result ends in `\n`. A word that `is_heading` confirms a guess.
pub fn decode(
    bytes: &[u8],
    given: Option<&'static Encoding>,
    is_heading: fn(&str) -> bool,
) -> anyhow::Result<String> {
    let is_workbook = WORKBOOKS.iter().any(|start| bytes.starts_with(start));
    ensure!(!is_workbook, "it is a workbook: save the sheet as \"CSV UTF-8\"");
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = marked.or(given).map_or_else(|| detect(bytes, is_heading), Ok)?;
    let (text, is_damaged) = encoding.decode_with_bom_removal(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    ensure!(
        !is_damaged,
        "line {} is not valid {}: save the file again as \"CSV UTF-8\"",
        text.lines().take_while(|line| !line.contains('\u{FFFD}')).count() + 1,
        encoding.name()
    );
    Ok(text + "\n")
}

fn detect(bytes: &[u8], is_heading: fn(&str) -> bool) -> anyhow::Result<&'static Encoding> {
    // In UTF-16, one byte of each digit and separator is zero.
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) > bytes.len() / 8 {
        return Ok(if odd > even { UTF_16LE } else { UTF_16BE });
    }
    let lines = bytes.split(|byte| matches!(byte, b'\n'));
    let Some((line, number)) = lines.zip(1..).find(|(line, _)| str::from_utf8(line).is_err())
    else {
        return Ok(UTF_8);
    };
    ensure!(
        is_gbk(bytes, is_heading),
        "line {number} is not UTF-8: save the file as \"CSV UTF-8\", or name its encoding, such \
         as --encoding gbk, big5 or shift_jis; with --encoding windows-1252 the line reads {}",
        quoted(WINDOWS_1252.decode(line).0.trim())
    );
    Ok(GBK)
}

/// Text in many other encodings is valid GBK too, so it must also read as Chinese.
fn is_gbk(bytes: &[u8], is_heading: fn(&str) -> bool) -> bool {
    let Some(text) = GBK.decode_without_bom_handling_and_without_replacement(bytes) else {
        return false;
    };
    let mut words = text.split(|each: char| !each.is_alphanumeric());
    if words.any(|word| !word.is_ascii() && is_heading(word)) {
        return true;
    }
    let wide: String = text.chars().filter(|each| !each.is_ascii()).collect();
    let encoded = GBK.encode(&wide).0;
    let pairs = encoded.as_chunks::<2>().0;
    let count = |test: fn(&[u8; 2]) -> bool| pairs.iter().filter(|pair| test(pair)).count();

    // GB 2312's punctuation and its 3,755 everyday characters.
    let everyday = count(|pair| matches!(pair, [0xA1..=0xA3 | 0xB0..=0xD7, 0xA1..=0xFE]));
    let is_everyday = everyday * 3 >= pairs.len() * 2;
    // The ÇÃ of PROMOÇÃO is such a character, but it stands inside a Latin word.
    let letters: Vec<char> = text.chars().collect();
    let stands_free = letters.array_windows().any(|[before, letter, after]| {
        !letter.is_ascii() && !before.is_ascii_alphabetic() && !after.is_ascii_alphabetic()
    });
    // EUC-KR's syllables are the first half of them, which longer Chinese text soon leaves.
    let mentions = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
    let may_be_korean = count(|pair| pair[0] > 0xC8) == 0
        && (mentions(["KRW", "Seoul"]) || (pairs.len() > 4 && !mentions(["CNY", "Shanghai"])));
    is_everyday && stands_free && !may_be_korean
}
