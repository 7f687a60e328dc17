//! E-mail addresses, as people paste them.

use anyhow::{Context, ensure};

use super::cells::narrow;

pub fn looks_like(cell: &str) -> bool {
    cell.contains(['@', '＠'])
}

/// The address in `Ann <ann@example.com>;`, `mailto:ann@example.com` and the like.
pub fn parse(cell: &str) -> anyhow::Result<String> {
    let text = narrow(cell).replace('。', ".");
    let inside = |open, close| {
        let (_, rest) = text.rsplit_once(open)?;
        rest.split_once(close).map(|(inside, _)| inside).filter(|inside| inside.contains('@'))
    };
    let before_comment =
        text.split_once(" (").map(|(address, _)| address).filter(|it| it.contains('@'));
    let bare = inside('<', '>')
        .or(inside('(', ')'))
        .or(inside('[', ']'))
        .or(before_comment)
        .unwrap_or(&text)
        .trim();
    let is_link = bare.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("mailto:"));
    let bare = if is_link { bare[7..].split('?').next().unwrap_or_default() } else { bare };
    let is_mark = |it: char| " ,;:.!、'\"‘’“”".contains(it);
    // An apostrophe at the start belongs to the address, unless one ends it too.
    let is_quoted = bare.trim_end_matches([' ', ',', ';']).ends_with('\'');
    let bare = bare
        .trim_end_matches(is_mark)
        .trim_start_matches(|it| is_mark(it) && (it != '\'' || is_quoted));

    let one = "write one address in each row, such as ann@example.com";
    let (name, domain) = bare.split_once('@').context(one)?;
    ensure!(!["", "*"].contains(&name), "a list cannot hold a whole domain: name each address");
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    ensure!(
        !name.contains(|it: char| " <>(),;\"".contains(it) || it.is_control())
            && domain.split('.').all(is_label),
        one
    );
    ensure!(text.matches('@').count() == text.matches(bare).count(), one);
    Ok(bare.to_owned())
}
