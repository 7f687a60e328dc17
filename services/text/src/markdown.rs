//! The part of Markdown that a description may use. HTML in it stays text, and pictures are left out.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

fn is_safe(address: &str) -> bool {
    LINK_SCHEMES.iter().any(|scheme| address.to_ascii_lowercase().starts_with(scheme))
}

/// The page's own heading is the first level.
fn below_title(level: HeadingLevel) -> HeadingLevel {
    if level <= HeadingLevel::H2 { HeadingLevel::H2 } else { HeadingLevel::H3 }
}

fn events(text: &str) -> impl Iterator<Item = Event<'_>> {
    let mut kept_links = Vec::new();
    Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).filter_map(move |event| {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
            Event::Start(Tag::Link { link_type, ref dest_url, .. }) => {
                let is_kept = link_type == pulldown_cmark::LinkType::Email || is_safe(dest_url);
                kept_links.push(is_kept);
                is_kept.then_some(event)?
            }
            Event::End(TagEnd::Link) => kept_links.pop()?.then_some(event)?,
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: below_title(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(below_title(level))),
            // Its language would become a class of the page.
            Event::Start(Tag::CodeBlock(_)) => {
                Event::Start(Tag::CodeBlock(pulldown_cmark::CodeBlockKind::Indented))
            }
            // People expect a new line where they typed one.
            Event::SoftBreak => Event::HardBreak,
            other => other,
        })
    })
}

pub fn to_html(text: &str) -> String {
    let mut page = String::new();
    html::push_html(&mut page, events(text));
    page
}

/// The words alone, on one line.
pub fn to_plain(text: &str) -> String {
    let mut words = String::new();
    for event in events(text) {
        match event {
            Event::Text(text) | Event::Code(text) => words.push_str(&text),
            Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => words.push(' '),
            _ => {}
        }
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_marked_up_and_nothing_in_it_runs_or_loads() {
        for (text, expected) in [
            (
                "# Fit\n**Snug**\nand *light*",
                "<h2>Fit</h2><p><strong>Snug</strong><br />and <em>light</em></p>",
            ),
            (
                "- [Sizes](HTTPS://a.example/?a=\"b)",
                "<ul><li><a href=\"HTTPS://a.example/?a=%22b\">Sizes</a></li></ul>",
            ),
            ("<ann@a.example>", "<p><a href=\"mailto:ann@a.example\">ann@a.example</a></p>"),
            (
                "[go](javascript:alert(1)) <javascript:x> [on](//a.example)",
                "<p>go javascript:x on</p>",
            ),
            ("![a shoe](https://a.example/x.png)", "<p>a shoe</p>"),
            ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
            ("a <img src=x> b", "<p>a &lt;img src=x&gt; b</p>"),
            ("```x unseen\n<b>\n```", "<pre><code>&lt;b&gt;</code></pre>"),
        ] {
            assert_eq!(to_html(text).replace('\n', ""), expected);
        }
        assert_eq!(to_plain("# Fit\n- **Sn**ug\n- light"), "Fit Snug light");
    }
}
