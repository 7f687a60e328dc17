//! Libraries read `OTEL_*`, `SSL_CERT_FILE` and the like from the environment, which a running
//! process cannot safely change. So if the env file sets such variables, the program starts again
//! with those alone added, and reads its own settings from the file once more.

use std::{
    convert::Infallible,
    env, fs,
    io::{self, Write},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    path::Path,
    process::Command,
};

use anyhow::Context;

use super::env_file::EnvFile;

/// Set for the second start: to the path of a pipe that holds the env file, or else to nothing.
const RESTARTED: &str = "SECKILL_RESTARTED";

pub fn is_second_start() -> bool {
    env::var_os(RESTARTED).is_some()
}

/// The file at `path`, or the copy that the first start has left of it.
pub fn read_env_file(path: &Path) -> anyhow::Result<EnvFile> {
    match env::var_os(RESTARTED).filter(|copy| !copy.is_empty()) {
        Some(copy) => EnvFile::new(path, fs::read(copy)),
        None => EnvFile::read(path),
    }
}

pub fn start_again(file: &EnvFile, added: Vec<(&String, &String)>) -> anyhow::Result<Infallible> {
    let copy = (!can_be_read_again(&file.path)).then(|| copy_in_pipe(&file.bytes)).transpose()?;
    let mut again = Command::new(env::current_exe()?);
    again.args(env::args_os().skip(1)).envs(added);
    again.env(RESTARTED, copy.as_ref().map(path_of).unwrap_or_default());
    Err(again.exec()).context("cannot start with the file's settings")
}

/// A pipe cannot, and on macOS neither can a file that is named by its descriptor.
fn can_be_read_again(path: &Path) -> bool {
    path.is_file() && !path.starts_with("/dev/fd") && !path.starts_with("/dev/stdin")
}

/// Secrets that came through a pipe must not end up on a disk.
fn copy_in_pipe(bytes: &[u8]) -> anyhow::Result<OwnedFd> {
    let (reader, mut writer) = io::pipe()?;
    // Nobody reads yet, so a write to a full pipe would wait for ever.
    rustix::io::ioctl_fionbio(&writer, true)?;
    writer
        .write_all(bytes)
        .context("the piped env file is too large; save it, or remove its comments")?;
    // Unlike the original, a duplicate stays open through `exec`.
    Ok(rustix::io::dup(reader)?)
}

fn path_of(pipe: &OwnedFd) -> String {
    format!("/dev/fd/{}", pipe.as_raw_fd())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_read_whole_and_one_that_is_too_large_is_refused_at_once() {
        let pipe = copy_in_pipe(b"A=1").unwrap();
        assert_eq!(fs::read(path_of(&pipe)).unwrap(), b"A=1");
        assert!(copy_in_pipe(&vec![b'#'; 2 << 20]).unwrap_err().to_string().contains("too large"));
    }
}
