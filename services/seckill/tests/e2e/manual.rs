//! Pages and code move, and what points at them must follow.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// What builds and runs leave in a checkout, besides hidden folders.
const GENERATED: [&str; 4] = ["dist", "seckill-data", "secrets", "target"];

#[test]
fn every_link_in_a_page_leads_to_a_file_and_a_heading() {
    let (mut checked, mut broken) = (0, Vec::new());
    for (page, text) in text_files(&repository()) {
        if page.extension().is_some_and(|extension| extension == "md") {
            for link in links(&text) {
                checked += 1;
                if !resolves(&page, link) {
                    broken.push(format!("{}: {link}", page.display()));
                }
            }
        }
    }
    assert!(checked > 100, "only {checked} links were found");
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_that_a_file_names_exists() {
    let (mut checked, mut broken) = (0, Vec::new());
    for (file, text) in text_files(&repository()) {
        for page in named_pages(&text) {
            checked += 1;
            if !resolves(&repository().join("README.md"), page) {
                broken.push(format!("{}: {page}", file.display()));
            }
        }
    }
    assert!(checked > 10, "only {checked} names were found");
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let manual = repository().join("docs");
    let index = fs::read_to_string(manual.join("README.md")).unwrap();
    let listed = links(&index);
    for (page, _) in text_files(&manual) {
        let page = page.strip_prefix(&manual).unwrap().to_str().unwrap();
        assert!(page == "README.md" || listed.contains(&page), "{page} is not in the index");
    }
}

/// A step is a row that has a link to a file, and then a cell with what to look for in it.
#[test]
fn each_step_of_the_map_is_in_the_file_that_it_names() {
    let folder = repository().join("docs/reference");
    let map = fs::read_to_string(folder.join("code-map.md")).unwrap();
    let steps: Vec<_> = map.lines().filter_map(|row| row.split_once(") | `")).collect();
    assert!(steps.len() > 10, "only {} steps were found", steps.len());
    for (before, after) in steps {
        let (file, code) = (before.rsplit_once("](").unwrap().1, after.split('`').next().unwrap());
        let source = fs::read_to_string(folder.join(file)).unwrap();
        assert!(source.contains(code), "{file} has no `{code}`");
    }
}

#[test]
fn links_and_headings_are_read_as_a_browser_shows_them() {
    let page = "# A buyer's `e-mail`, again\n[a](a.md#b) [out](https://example.com)\n\
        ```sh\n# a comment [c](c.md)\n```\n<img src=\"d.png\">";
    assert_eq!(links(page), ["a.md#b", "d.png"]);
    assert_eq!(anchors(page), ["a-buyers-e-mail-again"]);
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn text_files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type().unwrap().is_dir() {
            files.extend(fs::read_to_string(entry.path()).map(|text| (entry.path(), text)));
        } else if name == ".ci" || !(name.starts_with('.') || GENERATED.contains(&name.as_str())) {
            files.extend(text_files(&entry.path()));
        }
    }
    files
}

/// The lines outside blocks of code.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

/// The targets of a page's relative links and pictures.
fn links(page: &str) -> Vec<&str> {
    let mut targets = Vec::new();
    for line in prose(page) {
        for (start, end) in [("](", ')'), ("src=\"", '"')] {
            targets.extend(line.split(start).skip(1).filter_map(|rest| rest.split(end).next()));
        }
    }
    targets.retain(|target| !target.contains("://"));
    targets
}

fn anchors(page: &str) -> Vec<String> {
    let headings = prose(page).filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    headings.map(anchor).collect()
}

/// The paths of the manual's pages in any text, from the repository's root.
fn named_pages(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"/.-_#".contains(letter));
    let paths = words.filter_map(|word| Some(word[word.find("docs/")?..].trim_end_matches('.')));
    paths.filter(|path| path.contains(".md"))
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = |text: String| anchors(&text).iter().any(|each| each == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}
