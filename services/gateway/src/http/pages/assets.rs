//! Scripts and styles, under names that hold a hash of their content.
//!
//! There is no build step: a module's imports get their hashed names here, so a change to one module
//! also renames those that import it.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use axum::{
    extract::State,
    http::{HeaderMap, HeaderValue, Uri, header},
    response::Response,
};
use rust_embed::Embed;

use super::{brand::Brand, file::File};
use crate::http::{
    caching::Caching,
    problem::{Answer, Problem},
};

#[derive(Embed)]
#[folder = "assets"]
struct Sources;

pub struct Assets {
    base_url: String,
    /// By the name of the source.
    links: HashMap<String, Link>,
    files: HashMap<String, File>,
}

#[derive(Clone, Default)]
struct Link {
    path: String,
    /// The paths of all that a module loads before it runs.
    imports: BTreeSet<String>,
}

fn source(name: &str) -> Option<String> {
    Sources::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

impl Assets {
    pub fn new(brand: &Brand) -> Self {
        let base_url =
            brand.asset_url.as_ref().map_or("", |url| url.as_str().trim_end_matches('/'));
        let mut assets =
            Self { base_url: base_url.to_owned(), links: HashMap::new(), files: HashMap::new() };
        assets.add("theme.css", brand.accent.as_theme(), BTreeSet::new());
        Sources::iter().for_each(|name| _ = assets.link(&name));
        assets
    }

    pub fn url(&self, name: &str) -> String {
        format!("{}{}", self.base_url, self.links.get(name).map_or("", |link| &link.path))
    }

    /// For the page to ask for at once, which spares a phone a round trip for each level.
    pub fn imports_of(&self, name: &str) -> Vec<String> {
        let paths = self.links.get(name).into_iter().flat_map(|link| &link.imports);
        paths.map(|path| format!("{}{path}", self.base_url)).collect()
    }

    /// Modules are one folder deep, and import each other without cycles.
    fn link(&mut self, name: &str) -> Option<Link> {
        if let Some(link) = self.links.get(name) {
            return Some(link.clone());
        }
        let (text, folder, mut imports) = (source(name)?, name.split('/').next()?, BTreeSet::new());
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
            "css" => "text/css; charset=utf-8",
            "svg" => "image/svg+xml",
            _ => return None,
        };
        let path = format!(
            "/assets/{stem}.{}.{extension}",
            &blake3::hash(content.as_bytes()).to_hex()[..12]
        );
        self.files.insert(path.clone(), File::new(content_type, content));
        Some(self.links.entry(name.to_owned()).or_insert(Link { path, imports }).clone())
    }
}

pub async fn serve(
    State(assets): State<Arc<Assets>>,
    uri: Uri,
    headers: HeaderMap,
) -> Answer<Response> {
    let file = assets.files.get(uri.path()).ok_or_else(|| Problem::not_found("asset"))?;
    let mut response = file.respond(Caching::ForEver, &headers);
    // A browser runs a module from another origin, such as a CDN's, only with this.
    response
        .headers_mut()
        .insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    Ok(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between<'a>(text: &'a str, start: &str, end: char) -> Vec<&'a str> {
        text.split(start).skip(1).filter_map(|rest| rest.split(end).next()).collect()
    }

    #[test]
    fn every_text_of_the_storefront_has_its_chinese_and_no_more() {
        let folder =
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/shop")).unwrap();
        let templates: String =
            folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        let modules: String = Sources::iter()
            .filter(|name| name.starts_with("shop/"))
            .filter_map(|name| source(&name))
            .collect();
        let modules = modules.replace("(t(", "( t(").replace("[t(", "[ t(").replace("t(\n", "t(");
        let states = source("common/states.js").unwrap();
        let mut used = BTreeSet::from_iter(between(&templates, "data-t>", '<'));
        used.extend(
            modules
                .split(" t(")
                .skip(1)
                .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next()),
        );
        used.extend(between(&states, "[\"", '"'));

        let chinese = source("shop/chinese.js").unwrap();
        let entries = chinese
            .lines()
            .filter_map(|line| line.strip_prefix("  ").filter(|line| !line.starts_with(' ')));
        let keys = entries.filter_map(|entry| match entry.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => entry.split(':').next(),
        });
        let keys: BTreeSet<&str> = keys.collect();
        assert_eq!(used.symmetric_difference(&keys).collect::<Vec<_>>(), Vec::<&&str>::new());
        assert!(keys.len() > 50);
    }
}
