//! The Fluent catalogs: those that are shipped, with a shop's own laid over them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, anyhow, ensure};
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use fluent_syntax::ast::Entry;
use unic_langid::LanguageIdentifier;

use crate::encoding;

/// The first stands in for any message that another lacks.
const FOR_BUYERS: [(&str, &str); 6] = [
    ("en", include_str!("../languages/en.ftl")),
    ("de", include_str!("../languages/de.ftl")),
    ("es", include_str!("../languages/es.ftl")),
    ("fr", include_str!("../languages/fr.ftl")),
    ("ja", include_str!("../languages/ja.ftl")),
    ("zh-Hans", include_str!("../languages/zh-Hans.ftl")),
];

const FOR_THE_CONSOLE: [(&str, &str); 3] = [
    ("en", include_str!("../languages/console/en.ftl")),
    ("de", include_str!("../languages/console/de.ftl")),
    ("zh-Hans", include_str!("../languages/console/zh-Hans.ftl")),
];

static IN_USE: OnceLock<Catalogs> = OnceLock::new();

pub struct Catalogs {
    pub(crate) english: Catalog,
    pub(crate) others: Vec<Catalog>,
}

pub(crate) struct Catalog {
    pub id: LanguageIdentifier,
    pub tag: String,
    /// By message, with `{$name}` in place of each value.
    pub texts: BTreeMap<String, String>,
    bundle: FluentBundle<Arc<FluentResource>>,
}

struct Source {
    id: LanguageIdentifier,
    resource: Arc<FluentResource>,
    is_shipped: bool,
}

impl Source {
    fn parse(tag: &str, text: String, is_shipped: bool) -> anyhow::Result<Self> {
        let id: LanguageIdentifier = tag
            .parse()
            .ok()
            .filter(|id: &LanguageIdentifier| id.language.as_str().len() <= 3)
            .context("name it after its language, like de.ftl or pt-BR.ftl")?;
        let resource = FluentResource::try_new(text).map_err(|(resource, errors)| {
            let line = |at: usize| {
                resource.source().bytes().take(at).filter(|byte| *byte == b'\n').count() + 1
            };
            let lines: Vec<_> = errors
                .iter()
                .map(|error| format!("line {}: {error}", line(error.pos.start)))
                .collect();
            anyhow!(lines.join("; "))
        })?;
        Ok(Self { id, resource: Arc::new(resource), is_shipped })
    }

    fn messages(&self) -> impl Iterator<Item = &str> {
        self.resource.entries().filter_map(|entry| match entry {
            Entry::Message(message) => Some(message.id.name),
            _ => None,
        })
    }
}

impl Catalog {
    /// From the general to the particular: English, the language, and then its region's or script's own.
    fn of(id: &LanguageIdentifier, sources: &[Source]) -> Self {
        let is_general = |source: &Source| {
            source.is_shipped
                || source.id == LanguageIdentifier::from_parts(source.id.language, None, None, &[])
        };
        let english = sources.iter().filter(|source| source.id == "en");
        let kindred =
            sources.iter().filter(|source| source.id.language == id.language && is_general(source));
        let own = sources.iter().filter(|source| source.id == *id && !is_general(source));
        let (mut bundle, mut texts) =
            (FluentBundle::new_concurrent(vec![id.clone()]), BTreeMap::new());
        // The marks would end up in subjects and in copied codes.
        bundle.set_use_isolating(false);
        for source in english.chain(kindred).chain(own) {
            bundle.add_resource_overriding(source.resource.clone());
            texts.extend(source.messages().map(|message| (message.to_owned(), String::new())));
        }
        let mut catalog =
            Self { id: id.clone(), tag: id.to_string(), texts: BTreeMap::new(), bundle };
        texts.iter_mut().for_each(|(message, text)| *text = catalog.format(message, &[]));
        catalog.texts = texts;
        catalog
    }

    pub fn format(&self, message: &str, values: &[(&str, &str)]) -> String {
        let Some(pattern) = self.bundle.get_message(message).and_then(|it| it.value()) else {
            return message.into();
        };
        let values: FluentArgs<'_> = values.iter().copied().collect();
        self.bundle.format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned()
    }

    /// What the message leaves open: its values, and any reference to what does not exist.
    fn gaps(&self, message: &str) -> Option<BTreeSet<&str>> {
        let rests = self.texts.get(message)?.split('{').skip(1);
        Some(rests.filter_map(|rest| Some(rest.split_once('}')?.0)).collect())
    }
}

#[expect(clippy::expect_used, reason = "they are compiled in")]
fn shipped() -> Vec<Source> {
    let parse = |(tag, text): &(&str, &str)| {
        Source::parse(tag, (*text).into(), true).expect("a test parses every shipped catalog")
    };
    FOR_BUYERS.iter().chain(&FOR_THE_CONSOLE).map(parse).collect()
}

impl Catalogs {
    fn of(sources: &[Source]) -> Self {
        let mut ids: Vec<_> =
            sources.iter().map(|source| &source.id).filter(|id| **id != "en").collect();
        ids.sort();
        ids.dedup();
        let english = Catalog::of(&"en".parse().unwrap_or_default(), sources);
        Self { english, others: ids.into_iter().map(|id| Catalog::of(id, sources)).collect() }
    }

    /// With each `.ftl` file in the folder. An error names the file, and the line or the message.
    pub fn with_folder(folder: &Path) -> anyhow::Result<Self> {
        let (mut sources, mut names) = (shipped(), Vec::new());
        let original = Self::of(&sources).english;
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let Some(tag) = name.strip_suffix(".ftl").filter(|_| !name.starts_with('.')) else {
                continue;
            };
            let read = || Source::parse(tag, encoding::utf8(&fs::read(&path)?)? + "\n", false);
            sources.push(read().with_context(|| name.clone())?);
            names.push(name);
        }
        ensure!(!names.is_empty(), "the folder has no file like de.ftl");
        for (source, name) in sources.iter().filter(|source| !source.is_shipped).zip(names) {
            check(source, &Catalog::of(&source.id, &sources), &original).context(name)?;
        }
        Ok(Self::of(&sources))
    }

    /// For the whole process. It must come before anything is said.
    pub fn install(self) -> anyhow::Result<()> {
        IN_USE.set(self).map_err(|_| anyhow!("the catalogs are in use already"))
    }

    pub(crate) fn in_use() -> &'static Self {
        IN_USE.get_or_init(|| Self::of(&shipped()))
    }
}

fn check(source: &Source, catalog: &Catalog, original: &Catalog) -> anyhow::Result<()> {
    for message in source.messages() {
        let known = original
            .gaps(message)
            .with_context(|| format!("{message}: there is no such message"))?;
        let unknown =
            catalog.gaps(message).unwrap_or_default().into_iter().find(|gap| !known.contains(gap));
        ensure!(unknown.is_none(), "{message}: it has no value {}", unknown.unwrap_or_default());
    }
    let has_name = catalog.id.language.as_str() == "en"
        || catalog.texts.get("language-name") != original.texts.get("language-name");
    ensure!(has_name, "a new language needs the message language-name");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_files(files: &[(&str, &str)]) -> Result<Catalogs, String> {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Catalogs::with_folder(folder.path()).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn every_shipped_language_has_every_message_with_its_values() {
        for files in [&FOR_BUYERS[..], &FOR_THE_CONSOLE] {
            let sources: Vec<_> = files
                .iter()
                .map(|(tag, text)| Source::parse(tag, (*text).into(), true).unwrap())
                .collect();
            let english = Catalog::of(&sources[0].id, &sources);
            for source in &sources {
                assert!(
                    source.messages().eq(sources[0].messages()),
                    "{} has other messages",
                    source.id
                );
                let catalog = Catalog::of(&source.id, &sources);
                for message in source.messages() {
                    assert_eq!(
                        catalog.gaps(message),
                        english.gaps(message),
                        "{}: {message}",
                        source.id
                    );
                }
            }
            assert_eq!(
                sources[0].messages().count(),
                english.texts.len(),
                "a message is there twice"
            );
        }
    }

    #[test]
    fn a_shops_files_change_words_and_add_languages() {
        let catalogs = with_files(&[
            ("de.ftl", "\u{feff}buy-now = Her damit\r\n"),
            ("de-AT.ftl", "sold-out = Aus is\n"),
            ("nl.ftl", "language-name = Nederlands\nsold-out = Uitverkocht"),
            ("notes.txt", "?"),
        ])
        .unwrap();
        let says = |tag: &str| {
            let catalog = catalogs.others.iter().find(|it| it.tag == tag).unwrap();
            ["buy-now", "sold-out"].map(|message| catalog.format(message, &[])).join(", ")
        };
        assert_eq!(
            ["de", "de-AT", "nl"].map(says),
            ["Her damit, Ausverkauft", "Her damit, Aus is", "Buy now, Uitverkocht"]
        );
    }

    #[test]
    fn a_mistake_is_named_with_its_file_and_place() {
        for (name, text, why) in [
            ("de.ftl", "buy-now = Los\nsold-out Weg\n", "de.ftl: line 2: "),
            ("de.ftl", "by-now = Los", "de.ftl: by-now: there is no such message"),
            ("de.ftl", "units-left = Noch { $zahl }", "de.ftl: units-left: it has no value $zahl"),
            ("nl.ftl", "buy-now = Koop", "nl.ftl: a new language needs"),
            ("german.ftl", "buy-now = Los", "german.ftl: name it after its language"),
            ("de.txt", "buy-now = Los", "the folder has no file"),
        ] {
            let error = with_files(&[(name, text)]).err().unwrap();
            assert!(error.starts_with(why), "{error}");
        }
    }
}
