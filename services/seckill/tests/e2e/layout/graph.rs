//! Which files of a crate use which, with every path followed to the file that defines its item.
//!
//! A method's call names no path, so an `impl` block in another file than its type is not seen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::source::{Module, Path, read_modules};

/// It may reach anywhere, because it only keeps released names alive.
const ALIASES_FILE: &str = "deprecated.rs";
/// Globs may import each other, so a search must stop somewhere.
const MAX_HOPS: usize = 12;

pub struct Crate {
    pub name: String,
    /// The names in its manifest's `[dependencies]`.
    pub dependencies: Vec<String>,
    modules: BTreeMap<Path, Module>,
}

enum Target {
    Module(Path),
    Item {
        file: String,
        name: String,
    },
    /// In another crate, or a local name.
    Outside(Path),
}

/// For each file, the files that it uses, each with one of the items that it takes from there.
pub type Uses = BTreeMap<String, BTreeMap<String, String>>;

impl Crate {
    pub fn read(
        name: &str,
        dependencies: Vec<String>,
        read_file: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        Self { name: name.to_owned(), dependencies, modules: read_modules(read_file) }
    }

    pub fn modules(&self) -> impl Iterator<Item = (&Path, &Module)> {
        self.modules.iter().filter(|(_, module)| module.file != ALIASES_FILE)
    }

    pub fn uses(&self) -> Uses {
        let mut uses = Uses::new();
        for (at, module) in self.modules() {
            let used = uses.entry(module.file.clone()).or_default();
            for path in &module.mentions {
                if let Target::Item { file, name } = self.resolve(at, path, MAX_HOPS)
                    && file != module.file
                    && file != ALIASES_FILE
                {
                    used.entry(file).or_insert(name);
                }
            }
        }
        uses
    }

    /// The paths into other crates that a module names, in full, such as `std::fs::read`.
    pub fn outside_paths(&self, at: &Path) -> BTreeSet<String> {
        let module = &self.modules[at];
        let paths = module.mentions.iter().chain(module.imports.values()).chain(&module.globs);
        let outside = paths.filter_map(|path| match self.resolve(at, path, MAX_HOPS) {
            Target::Outside(path) if path.len() > 1 => Some(path.join("::")),
            _ => None,
        });
        outside.collect()
    }

    /// Whether `deprecated.rs` is the only file that names this dependency.
    pub fn is_only_for_aliases(&self, dependency: &str) -> bool {
        let prefix = format!("{}::", dependency.replace('-', "_"));
        let names_it = |at| self.outside_paths(at).iter().any(|path| path.starts_with(&prefix));
        let mut users = self.modules.iter().filter(|(at, _)| names_it(at)).peekable();
        users.peek().is_some() && users.all(|(_, module)| module.file == ALIASES_FILE)
    }

    fn resolve(&self, from: &Path, path: &[String], hops: usize) -> Target {
        let mut at = from.clone();
        for (index, segment) in path.iter().enumerate() {
            let rest = &path[index + 1..];
            match segment.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                name => match self.look_up(&at, name, !rest.is_empty(), hops) {
                    Some(Target::Module(module)) => at = module,
                    Some(Target::Outside(start)) => {
                        return Target::Outside([&start, rest].concat());
                    }
                    Some(item) => return item,
                    None => return Target::Outside(path.to_vec()),
                },
            }
        }
        Target::Module(at)
    }

    /// A module and a function may share a name. Only the module can be a path's prefix.
    fn look_up(&self, at: &Path, name: &str, is_prefix: bool, hops: usize) -> Option<Target> {
        let (module, hops) = (&self.modules[at], hops.checked_sub(1)?);
        let child = [at.clone(), vec![name.to_owned()]].concat();
        let child = self.modules.contains_key(&child).then_some(Target::Module(child));
        if is_prefix && child.is_some() {
            return child;
        }
        // In `use anyhow::anyhow`, the first name is the crate's.
        let import = module.imports.get(name).filter(|path| !is_prefix || path[0] != name);
        if let Some(path) = import {
            return Some(self.resolve(at, path, hops));
        }
        // Nor can a function be a prefix, even if it is named like a crate.
        let may_be_item = !is_prefix || name.starts_with(char::is_uppercase);
        if may_be_item && module.defined.contains(name) {
            return Some(Target::Item { file: module.file.clone(), name: name.to_owned() });
        }
        let mut globs = module.globs.iter().filter(|glob| glob[0] != name);
        child.or_else(|| {
            globs.find_map(|glob| match self.resolve(at, glob, hops / 2) {
                Target::Module(source) => self.look_up(&source, name, is_prefix, hops),
                _ => None,
            })
        })
    }
}

/// The shortest chain of uses from `start` to a goal, with only files that it may cross in between.
pub fn shortest_chain<'a>(
    uses: &'a Uses,
    start: &'a str,
    is_goal: impl Fn(&str) -> bool,
    may_cross: impl Fn(&str) -> bool,
) -> Option<Vec<&'a str>> {
    let (mut chains, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(chain) = chains.pop_front() {
        for next in uses[chain[chain.len() - 1]].keys() {
            let longer = [&chain[..], &[next]].concat();
            if is_goal(next) {
                return Some(longer);
            }
            if may_cross(next) && seen.insert(next) {
                chains.push_back(longer);
            }
        }
    }
    None
}

/// Such as `a.rs → b.rs (Item)`.
pub fn describe(uses: &Uses, chain: &[&str]) -> String {
    let steps = chain.windows(2).map(|step| format!(" → {} ({})", step[1], uses[step[0]][step[1]]));
    chain[0].to_owned() + &steps.collect::<String>()
}
