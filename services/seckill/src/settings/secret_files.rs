//! `SECKILL_X_FILE` names a file that holds the value of `SECKILL_X`, as Docker and Kubernetes mount secrets.

use std::{env, fs, os::unix::process::CommandExt, process::Command};

use anyhow::{Context, ensure};

pub const SUFFIX: &str = "_FILE";

/// Starts this program again with those values set, if there are any. `known` are the names that some command reads.
pub fn load(known: &[String]) -> anyhow::Result<()> {
    let given = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
    let mut files: Vec<_> =
        known.iter().filter_map(|name| Some((name, given(&format!("{name}{SUFFIX}"))?))).collect();
    files.sort();
    files.dedup();
    if files.is_empty() {
        return Ok(());
    }
    let mut again = Command::new(env::current_exe()?);
    for (name, path) in files {
        ensure!(given(name).is_none(), "set either {name} or {name}{SUFFIX}, not both");
        let text = fs::read_to_string(&path).with_context(|| {
            format!("{name}{SUFFIX}: cannot read {} as UTF-8 text", path.display())
        })?;
        // Editors and `echo` add these.
        let value = text.trim_start_matches('\u{feff}').trim_end();
        ensure!(!value.contains('\0'), "{name}{SUFFIX}: save {} as UTF-8", path.display());
        again
            .env_remove(format!("{name}{SUFFIX}"))
            .envs((!value.is_empty()).then_some((name, value)));
    }
    Err(again.args(env::args_os().skip(1)).exec()).context("cannot start with the files' settings")
}
