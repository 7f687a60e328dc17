//! The storefront's words: in the page as it is served, and in a script for each language.

use std::collections::BTreeMap;

use askama::filters::{Html, escape};
use seckill_text::language::Language;

/// An empty element with this attribute gets the text of the message that it names.
pub(super) const MARK: &str = "data-t=\"";

pub(super) fn fill_in(page: &str, language: Language) -> String {
    let mut pieces = page.split(MARK);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |page, piece| {
        // A seller's text can end like the mark, but no message's name can follow it.
        let known =
            |(message, _): &(&str, &str)| language.texts().any(|(name, _)| name == *message);
        let Some((message, rest)) = piece.split_once("\">").filter(known) else {
            return format!("{page}{MARK}{piece}");
        };
        let Ok(text) = escape(language.say(message), Html);
        format!("{page}{MARK}{message}\">{text}{rest}")
    })
}

/// With only the messages that `sources` name, so that a buyer does not download the mails.
pub(super) fn script(language: Language, sources: &str) -> String {
    let is_used = |(message, _): &(&str, &str)| sources.contains(&format!("\"{message}\""));
    let texts: BTreeMap<_, _> = language.texts().filter(is_used).collect();
    format!("window.seckillWords = {};\n", serde_json::json!(texts))
}
