//! Reads what a crate's modules define, import and mention.
//!
//! It reads tokens, not a syntax tree, so that it also sees the paths inside macro calls.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Punct, Spacing, TokenStream, TokenTree};

/// The segments of a path, such as `["crate", "store", "Orders"]`.
pub type Path = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];

/// A module without its `#[cfg(test)]` items.
#[derive(Default)]
pub struct Module {
    /// Relative to the crate's `src`.
    pub file: String,
    pub defined: BTreeSet<String>,
    /// What each `use` brings in, by the name that it gets.
    pub imports: BTreeMap<String, Path>,
    /// The modules in `use …::*`.
    pub globs: Vec<Path>,
    /// The paths in its code and in its private `use`s. A re-export alone is no mention.
    pub mentions: BTreeSet<Path>,
    /// Its literals, as they are written.
    pub literals: Vec<String>,
    /// Its code, without spaces and literals.
    pub code: String,
}

/// Every module of a crate, by its path from the root.
pub fn read_modules(read_file: &dyn Fn(&str) -> Option<String>) -> BTreeMap<Path, Module> {
    let mut reader = Reader { read_file, modules: BTreeMap::new() };
    reader.read_first(Path::new(), ["lib.rs".into(), "main.rs".into()]);
    reader.modules
}

struct Reader<'a> {
    read_file: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Path, Module>,
}

impl Reader<'_> {
    fn read_first(&mut self, path: Path, files: [String; 2]) {
        let found = files.iter().find_map(|file| Some((file, (self.read_file)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {files:?} exists"));
        let tokens = text.parse().unwrap_or_else(|error| panic!("{file}: {error}"));
        self.read_module(path, file, tokens);
    }

    fn read_module(&mut self, path: Path, file: &str, tokens: TokenStream) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let (tokens, mut code) = (without_tests(tokens), Vec::new());
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = after;
            match (word(first).as_str(), after) {
                ("mod", [name, body, after @ ..]) => {
                    let child = [path.clone(), vec![word(name)]].concat();
                    let stem = child.join("/");
                    match body {
                        TokenTree::Group(body) => self.read_module(child, file, body.stream()),
                        _ => self.read_first(child, [stem.clone() + ".rs", stem + "/mod.rs"]),
                    }
                    rest = after;
                    // Or its `pub` would make a re-export of a `use` that follows.
                    code.push(Punct::new(';', Spacing::Alone).into());
                    continue;
                }
                (keyword, [name, ..]) if ITEM_KEYWORDS.contains(&keyword) => {
                    module.defined.insert(word(name));
                }
                // Any word in a macro's call may be the name of an item that it makes.
                ("!", [TokenTree::Group(call), ..]) => {
                    module.defined.extend(call.stream().into_iter().map(|token| word(&token)));
                }
                ("macro_rules", [_, name, ..]) => _ = module.defined.insert(word(name)),
                _ => {}
            }
            code.push(first.clone());
        }
        module.read_code(&code);
        self.modules.insert(path, module);
    }
}

impl Module {
    fn read_code(&mut self, tokens: &[TokenTree]) {
        let word_at = |at: usize| tokens.get(at).map(word).unwrap_or_default();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = |steps| at.checked_sub(steps).map(word_at).unwrap_or_default();
            let mut length = 1;
            match token {
                TokenTree::Ident(name) if name == "use" && word_at(at + 1) != "<" => {
                    length = tokens[at..].iter().position(|token| word(token) == ";").unwrap();
                    let is_reexport = before(if before(1).is_empty() { 2 } else { 1 }) == "pub";
                    self.read_use(&[], &tokens[at + 1..at + length], is_reexport);
                }
                TokenTree::Ident(name) => {
                    let mut path = vec![name.to_string()];
                    while let Some(segment) = segment_at(&tokens[at + length..]) {
                        path.push(segment);
                        length += 3;
                    }
                    self.code += &path.join("::");
                    let is_member = before(1) == "." && before(2) != "." || before(1) == "fn";
                    let is_label = path.len() == 1 && word_at(at + 1) == ":";
                    if !is_member && (!is_label || word_at(at + 2) == ":") {
                        self.mentions.insert(path);
                    }
                }
                TokenTree::Group(group) => {
                    self.code.push('(');
                    self.read_code(&without_tests(group.stream()));
                    self.code.push(')');
                }
                TokenTree::Literal(literal) => self.literals.push(literal.to_string()),
                TokenTree::Punct(mark) => self.code.push(mark.as_char()),
            }
            at += length;
        }
    }

    fn read_use(&mut self, prefix: &[String], tree: &[TokenTree], is_reexport: bool) {
        let mut path = prefix.to_vec();
        let mut tokens = tree.iter().filter(|token| word(token) != ":");
        let mut alias = None;
        while let Some(token) = tokens.next() {
            match (token, word(token).as_str()) {
                (TokenTree::Group(list), _) => {
                    let list = Vec::from_iter(list.stream());
                    let trees = list.split(|token| word(token) == ",");
                    return trees
                        .filter(|tree| !tree.is_empty())
                        .for_each(|tree| self.read_use(&path, tree, is_reexport));
                }
                (_, "*") => return self.globs.push(path),
                (_, "as") => alias = tokens.next().map(word),
                (_, "$") => {}
                (_, "self") if !path.is_empty() => {}
                (_, segment) => path.push(segment.to_owned()),
            }
        }
        if !is_reexport {
            self.mentions.insert(path.clone());
        }
        // `use some_macro;` gives an item a path, and brings nothing in.
        if path.len() > 1 || alias.is_some() {
            self.imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
        }
    }
}

/// A name or a mark as text. Anything else is empty.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Ident(_) | TokenTree::Punct(_) => token.to_string(),
        _ => String::new(),
    }
}

/// The name in `::name`.
fn segment_at(tokens: &[TokenTree]) -> Option<String> {
    let [TokenTree::Punct(first), second, TokenTree::Ident(name), ..] = tokens else { return None };
    let is_separator = first.as_char() == ':' && first.spacing() == Spacing::Joint;
    (is_separator && word(second) == ":").then(|| name.to_string())
}

/// Drops the doc comments, and each item that is marked `#[cfg(test)]`.
fn without_tests(tokens: TokenStream) -> Vec<TokenTree> {
    let ends_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => word(token) == ";",
    };
    let (mut tokens, mut kept) = (tokens.into_iter(), Vec::<TokenTree>::new());
    while let Some(token) = tokens.next() {
        let follows_hash = kept.iter().rev().take(2).any(|token| word(token) == "#");
        let attribute = if follows_hash { token.to_string().replace(' ', "") } else { "".into() };
        if attribute == "[cfg(test)]" {
            tokens.find(ends_item);
        } else if !attribute.starts_with("[doc=") {
            kept.push(token);
        }
    }
    kept
}
