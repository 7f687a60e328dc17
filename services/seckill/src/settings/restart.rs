//! Libraries read `OTEL_*`, `SSL_CERT_FILE` and the like from the environment, which a running
//! process cannot safely change. So if the env file sets such variables, the program starts again
//! with those alone added, and reads its own settings from the file once more.

use std::{
    convert::Infallible, env, fs, io::Write, os::unix::process::CommandExt, path::Path,
    process::Command,
};

use anyhow::Context;
use tempfile::NamedTempFile;

use super::env_file::EnvFile;

/// Set for the second start: to the path of the env file's copy, or to nothing if it needs none.
const RESTARTED: &str = "SECKILL_RESTARTED";
const COPY_PREFIX: &str = "seckill-settings-";

pub fn is_second_start() -> bool {
    env::var_os(RESTARTED).is_some()
}

/// The file at `path`, or the copy that the first start has left of it.
pub fn read_env_file(path: &Path) -> anyhow::Result<EnvFile> {
    let copy = env::var_os(RESTARTED).filter(|copy| is_copy(copy.as_ref()));
    let Some(copy) = copy else { return EnvFile::read(path) };
    let bytes = fs::read(&copy);
    EnvFile::new(path, fs::remove_file(&copy).and(bytes))
}

/// A variable that is set by mistake must not get some other file removed.
fn is_copy(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(COPY_PREFIX))
}

pub fn start_again(file: &EnvFile, added: Vec<(&String, &String)>) -> anyhow::Result<Infallible> {
    let failed = "cannot start with the file's settings";
    let copy = (!can_be_read_again(&file.path)).then(|| private_copy(&file.bytes));
    let copy = copy.transpose().context(failed)?;
    let mut again = Command::new(env::current_exe()?);
    again.args(env::args_os().skip(1)).envs(added);
    again.env(RESTARTED, copy.as_ref().map_or(Path::new(""), NamedTempFile::path));
    Err(again.exec()).context(failed)
}

/// A pipe cannot, and on macOS neither can a file that is named by its descriptor.
fn can_be_read_again(path: &Path) -> bool {
    path.is_file() && !path.starts_with("/dev/fd") && !path.starts_with("/dev/stdin")
}

fn private_copy(bytes: &[u8]) -> anyhow::Result<NamedTempFile> {
    let mut copy = NamedTempFile::with_prefix(COPY_PREFIX)?;
    copy.write_all(bytes)?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_copy_is_taken_for_one() {
        assert!(is_copy(private_copy(b"").unwrap().path()));
        for other in ["", "shop.env", "/tmp/seckill-settings-a/shop.env"] {
            assert!(!is_copy(Path::new(other)), "{other}");
        }
    }
}
