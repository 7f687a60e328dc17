//! The pages' words: in the page as it is served, and in a script for each language.

use std::collections::BTreeMap;

use askama::filters::{Html, escape};
use seckill_text::language::Language;

/// An empty element with this attribute gets the text of the message that it names.
const MARK: &str = "data-t=\"";

pub(super) fn fill_in(page: &str, language: Language) -> String {
    let mut pieces = page.split(MARK);
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    // A seller's text can end like the mark, but no message's name can follow it.
    let known = |(message, _): &(&str, &str)| language.texts().any(|(name, _)| name == *message);
    for piece in pieces {
        filled.push_str(MARK);
        match piece.split_once("\">").filter(known) {
            Some((message, rest)) => {
                let Ok(text) = escape(language.say(message), Html);
                filled.extend([message, "\">", &text.to_string(), rest]);
            }
            None => filled.push_str(piece),
        }
    }
    filled
}

pub(super) fn script(language: Language, is_used: impl Fn(&str) -> bool) -> String {
    let texts: BTreeMap<_, _> = language.texts().filter(|(message, _)| is_used(message)).collect();
    format!("window.seckillWords = {};\n", serde_json::json!(texts))
}
