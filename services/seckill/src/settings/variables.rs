//! Where a variable's value comes from: the environment, else the env file. In either of them,
//! `SECKILL_X_FILE` names a file that holds `SECKILL_X`, as Docker and Kubernetes mount secrets.

use std::{collections::BTreeMap, ffi::OsString, fs, path::Path};

use anyhow::{Context, ensure};

/// A variable without it is for a library.
const PREFIX: &str = "SECKILL_";
const SUFFIX: &str = "_FILE";

/// An empty variable counts as unset: that is what Compose passes on for one that is.
pub struct Variables {
    environment: BTreeMap<OsString, OsString>,
    /// Those of the env file that the environment lacks.
    listed: BTreeMap<String, String>,
}

impl Variables {
    pub fn new(environment: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let environment = environment.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        Self { environment, listed: BTreeMap::new() }
    }

    pub fn add_env_file(&mut self, settings: &[(String, String)]) {
        let lacking = settings.iter().filter(|(name, value)| {
            !value.is_empty() && !self.environment.contains_key(&OsString::from(name))
        });
        self.listed.extend(lacking.cloned());
    }

    pub fn get(&self, name: &str) -> Option<OsString> {
        let set = self.environment.get(&OsString::from(name)).cloned();
        set.or_else(|| self.listed.get(name).map(Into::into))
    }

    /// A setting's value, if it comes from the env file or from a file of its own.
    pub fn in_a_file(&self, name: &str) -> anyhow::Result<Option<String>> {
        let Some(path) = self.get(&format!("{name}{SUFFIX}")) else {
            return Ok(self.listed.get(name).cloned());
        };
        ensure!(self.get(name).is_none(), "set either {name} or {name}{SUFFIX}, not both");
        let value = read_value(path.as_ref()).with_context(|| format!("{name}{SUFFIX}"))?;
        Ok(Some(value).filter(|value| !value.is_empty()))
    }

    /// What the env file sets for libraries, such as `OTEL_*` and `SSL_CERT_FILE`.
    pub fn for_libraries(&self) -> Vec<(&String, &String)> {
        self.listed.iter().filter(|(name, _)| !name.starts_with(PREFIX)).collect()
    }

    /// Those in the environment that would be settings in capitals.
    pub fn in_lower_case(&self) -> impl Iterator<Item = &str> {
        let names = self.environment.keys().filter_map(|name| name.to_str());
        names.filter(|name| {
            name.to_uppercase().starts_with(PREFIX) && name.contains(char::is_lowercase)
        })
    }

    /// The names in the env file that look like settings, and are not among the `known` ones.
    pub fn unknown(&self, known: &[String]) -> Vec<&str> {
        let is_known = |name: &str| {
            known.iter().any(|known| known == name || name.strip_suffix(SUFFIX) == Some(known))
        };
        let names = self.listed.keys().map(String::as_str);
        names.filter(|name| name.starts_with(PREFIX) && !is_known(name)).collect()
    }
}

fn read_value(path: &Path) -> anyhow::Result<String> {
    let text = fs::read(path)
        .map_err(anyhow::Error::from)
        .and_then(|bytes| seckill_text::encoding::utf8(&bytes));
    // Editors and `echo` add a line's end.
    Ok(text
        .with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?
        .trim_end()
        .to_owned())
}

#[cfg(test)]
pub mod tests {
    use tempfile::NamedTempFile;

    use super::*;

    pub fn variables(environment: &[(&str, &str)], env_file: &[(&str, &str)]) -> Variables {
        let mut variables =
            Variables::new(environment.iter().map(|(name, value)| (name.into(), value.into())));
        let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
        variables.add_env_file(&env_file.iter().map(owned).collect::<Vec<_>>());
        variables
    }

    fn in_own_file(content: &[u8]) -> anyhow::Result<Option<String>> {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, content).unwrap();
        variables(&[("SECKILL_A_FILE", file.path().to_str().unwrap())], &[]).in_a_file("SECKILL_A")
    }

    #[test]
    fn the_env_file_counts_only_where_the_environment_has_no_value() {
        let listed = [("SECKILL_A", "listed")];
        let value = |set| variables(&[("SECKILL_A", set)], &listed).in_a_file("SECKILL_A").unwrap();
        assert_eq!((value("set"), value("")), (None, Some("listed".into())));
        assert_eq!(variables(&[], &[("SECKILL_A", "")]).in_a_file("SECKILL_A").unwrap(), None);
    }

    #[test]
    fn a_file_of_its_own_is_read_without_what_editors_add() {
        assert_eq!(in_own_file("\u{feff}a b\r\n \n".as_bytes()).unwrap().unwrap(), "a b");
        assert_eq!(in_own_file(b"\n").unwrap(), None);
        for content in [b"hunter2\0", b"hunter2\xe9"] {
            let error = format!("{:#}", in_own_file(content).unwrap_err());
            assert!(
                error.starts_with("SECKILL_A_FILE: cannot read ")
                    && error.ends_with("save the file as UTF-8"),
                "{error}"
            );
            assert!(!error.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn both_forms_are_refused_wherever_each_is_set() {
        let (value, file) = (("SECKILL_A", "1"), ("SECKILL_A_FILE", "/dev/null"));
        for both in [
            variables(&[value, file], &[]),
            variables(&[value], &[file]),
            variables(&[file], &[value]),
            variables(&[], &[value, file]),
        ] {
            let error = both.in_a_file("SECKILL_A").unwrap_err();
            assert_eq!(error.to_string(), "set either SECKILL_A or SECKILL_A_FILE, not both");
        }
    }

    #[test]
    fn libraries_get_no_setting_and_a_mistyped_one_is_named() {
        let names = ["SECKILL_A", "SECKILL_B_FILE", "SECKILL_TYPO", "OTEL_X", "https_proxy"];
        let variables = variables(&[("https_proxy", "set")], &names.map(|name| (name, "1")));
        assert_eq!(variables.for_libraries(), [(&"OTEL_X".into(), &"1".into())]);
        assert_eq!(variables.unknown(&["SECKILL_A".into(), "SECKILL_B".into()]), ["SECKILL_TYPO"]);
    }
}
