//! Scripts and styles, under names that hold a hash of their content.
//!
//! There is no build step: a module's imports get their hashed names here, so a change to one module
//! also renames those that import it.
//!
//! In a rolling upgrade a page may ask either release for its assets. So a gateway also serves those
//! of the last release, and a page asks again if it reached a gateway that is older than itself.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use aws_lc_rs::digest;
use axum::{
    extract::State,
    http::{HeaderMap, HeaderValue, Uri, header},
    response::Response,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use rust_embed::Embed;
use seckill_text::language::{CONSOLE, Language};

use super::{
    brand::{self, Brand, Colour},
    file::File,
    words,
};
use crate::http::{
    caching::Caching,
    problem::{Answer, Problem},
};

const CSS: &str = "text/css; charset=utf-8";

/// It is part of each page, because it must run when no asset arrives.
const INLINE_SCRIPT: &str = concat!(
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/retry.js")),
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/start.js")),
);

#[derive(Embed)]
#[folder = "assets"]
struct Sources;

/// The last release's version of each source that has changed or gone since.
#[derive(Embed)]
#[folder = "released-assets"]
struct ReleasedSources;

#[derive(Embed)]
#[folder = "templates/shop"]
struct ShopTemplates;

pub struct Assets {
    base_url: String,
    /// By the name of the source.
    links: HashMap<String, Link>,
    /// By path, of this release and of the last.
    files: HashMap<String, File>,
}

#[derive(Clone, Default)]
struct Link {
    path: String,
    /// The paths of all that a module loads before it runs.
    imports: BTreeSet<String>,
}

/// Names the assets of one release.
struct Linker<'a> {
    source: fn(&str) -> Option<String>,
    links: HashMap<String, Link>,
    files: &'a mut HashMap<String, File>,
}

fn text_of<Folder: Embed>(name: &str) -> Option<String> {
    Folder::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

fn source(name: &str) -> Option<String> {
    text_of::<Sources>(name)
}

/// They would be a tenth of what a buyer's phone loads.
fn without_comments(name: &str) -> Option<String> {
    let is_comment = |line: &str| {
        name.ends_with(".js")
            && ["// ", "/**", "* ", "*/"].iter().any(|mark| line.trim_start().starts_with(mark))
    };
    Some(source(name)?.split_inclusive('\n').filter(|line| !is_comment(line)).collect())
}

fn released_source(name: &str) -> Option<String> {
    text_of::<ReleasedSources>(name).or_else(|| source(name))
}

/// The storefront's scripts and templates.
fn shop_sources() -> String {
    let scripts =
        Sources::iter().filter(|name| name.starts_with("shop/")).filter_map(|name| source(&name));
    scripts
        .chain(ShopTemplates::iter().filter_map(|name| text_of::<ShopTemplates>(&name)))
        .collect()
}

fn words_name(language: Language, for_console: bool) -> String {
    format!("words/{}{}.js", if for_console { "console-" } else { "" }, language.tag())
}

fn languages(for_console: bool) -> Vec<Language> {
    if for_console { Language::of_console().collect() } else { Language::all().collect() }
}

fn hashed_path(stem: &str, extension: &str, content: &str) -> String {
    format!("/assets/{stem}.{}.{extension}", &blake3::hash(content.as_bytes()).to_hex()[..12])
}

/// Its path holds the colour, so a gateway serves it before it has learnt of a change.
fn theme(accent: Colour) -> (String, String) {
    let content = brand::theme(accent);
    (hashed_path(&accent.to_string().replace('#', "theme-"), "css", &content), content)
}

fn theme_at(path: &str) -> Option<File> {
    let (own_path, content) =
        theme(path.strip_prefix("/assets/theme-")?.split('.').next()?.parse().ok()?);
    (own_path == path).then(|| File::new(CSS, content))
}

impl Assets {
    pub fn new(brand: &Brand) -> Self {
        let mut files = HashMap::new();
        let mut released =
            Linker { source: released_source, links: HashMap::new(), files: &mut files };
        released.add("theme.css", brand.released_theme(), BTreeSet::new());
        Sources::iter().chain(ReleasedSources::iter()).for_each(|name| _ = released.link(&name));

        let mut linker =
            Linker { source: without_comments, links: HashMap::new(), files: &mut files };
        Sources::iter().for_each(|name| _ = linker.link(&name));
        // A buyer downloads neither the mails' words nor the console's.
        let shop_sources = shop_sources();
        let named_in_shop: HashSet<&str> = shop_sources.split('"').collect();
        for for_console in [false, true] {
            let is_used = |message: &str| {
                if for_console {
                    message.starts_with(CONSOLE)
                } else {
                    named_in_shop.contains(message)
                }
            };
            for language in languages(for_console) {
                linker.add(
                    &words_name(language, for_console),
                    words::script(language, is_used),
                    BTreeSet::new(),
                );
            }
        }
        let links = linker.links;
        let base_url =
            brand.asset_url.as_ref().map_or("", |url| url.as_str().trim_end_matches('/'));
        Self { base_url: base_url.to_owned(), links, files }
    }

    pub fn url(&self, name: &str) -> String {
        format!("{}{}", self.base_url, self.links.get(name).map_or("", |link| &link.path))
    }

    /// For the page to ask for at once, which spares a phone a round trip for each level.
    pub fn imports_of(&self, name: &str) -> Vec<String> {
        let paths = self.links.get(name).into_iter().flat_map(|link| &link.imports);
        paths.map(|path| format!("{}{path}", self.base_url)).collect()
    }

    /// Each language with the address of its words, as `en=/assets/… de=/assets/…`.
    pub fn words(&self, for_console: bool) -> String {
        let pair = |language: Language| {
            format!("{}={}", language.tag(), self.url(&words_name(language, for_console)))
        };
        languages(for_console).into_iter().map(pair).collect::<Vec<_>>().join(" ")
    }

    pub fn theme_url(&self, accent: Colour) -> String {
        format!("{}{}", self.base_url, theme(accent).0)
    }

    pub fn inline_script(&self) -> &'static str {
        INLINE_SCRIPT
    }

    /// What lets that one inline script, and no other, past the content security policy.
    pub fn inline_script_hash() -> String {
        let hash = digest::digest(&digest::SHA256, INLINE_SCRIPT.as_bytes());
        format!("'sha256-{}'", STANDARD.encode(hash))
    }
}

impl Linker<'_> {
    /// Modules are one folder deep, and import each other without cycles.
    fn link(&mut self, name: &str) -> Option<Link> {
        if let Some(link) = self.links.get(name) {
            return Some(link.clone());
        }
        let (text, folder, mut imports) =
            ((self.source)(name)?, name.split('/').next()?, BTreeSet::new());
        let mut pieces: Vec<String> = text.split('"').map(str::to_owned).collect();
        for index in 1..pieces.len() {
            let sibling = pieces[index].strip_prefix("./").map(|file| format!("{folder}/{file}"));
            let imported = sibling.or_else(|| pieces[index].strip_prefix("../").map(str::to_owned));
            let Some(link) = imported.and_then(|name| self.link(&name)) else { continue };
            pieces[index] = link.path.replacen("/assets", "..", 1);
            if pieces[index - 1].ends_with("from ") {
                imports.extend(link.imports.into_iter().chain([link.path]));
            }
        }
        self.add(name, pieces.join("\""), imports)
    }

    fn add(&mut self, name: &str, content: String, imports: BTreeSet<String>) -> Option<Link> {
        let (stem, extension) = name.rsplit_once('.')?;
        let content_type = match extension {
            "js" => "text/javascript; charset=utf-8",
            "css" => CSS,
            "svg" => "image/svg+xml",
            _ => return None,
        };
        let path = hashed_path(stem, extension, &content);
        self.files.insert(path.clone(), File::new(content_type, content));
        Some(self.links.entry(name.to_owned()).or_insert(Link { path, imports }).clone())
    }
}

pub async fn serve(
    State(assets): State<Arc<Assets>>,
    uri: Uri,
    headers: HeaderMap,
) -> Answer<Response> {
    let theme = theme_at(uri.path());
    let file = assets
        .files
        .get(uri.path())
        .or(theme.as_ref())
        .ok_or_else(|| Problem::not_found("asset"))?;
    let mut response = file.respond(Caching::ForEver, &headers);
    // A browser runs a module from another origin, such as a CDN's, only with this.
    response
        .headers_mut()
        .insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    Ok(response)
}
