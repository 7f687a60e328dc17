//! Settings from a file of `NAME=value` lines.
//!
//! Values are literal. The usual crates expand `$` inside a password, refuse
//! `Shop <shop@example.com>`, and print the offending line, secret and all.

use std::{
    env,
    ffi::OsString,
    fs,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs::UTF_8;

use super::secret_files;

pub const VARIABLE: &str = "SECKILL_ENV_FILE";
const FLAG: &str = "--env-file";

/// Starts this program again with the file's variables added, if it names any that are not set.
/// A running process cannot safely change its own environment, and libraries read `OTEL_*` and
/// `SSL_CERT_FILE` from there. `known` are the names that some command reads.
pub fn load(known: &[String]) -> anyhow::Result<()> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let Some(path) = named_file(&arguments) else { return Ok(()) };
    let mut settings = read(&path)?;
    settings.retain(|(name, value)| {
        !value.is_empty() && env::var_os(name).is_none_or(|set| set.is_empty())
    });
    if settings.is_empty() {
        return Ok(());
    }
    for (name, _) in &settings {
        let is_known = |known: &String| {
            name.strip_prefix(known).is_some_and(|rest| ["", secret_files::SUFFIX].contains(&rest))
        };
        if name.starts_with("SECKILL_") && !known.iter().any(is_known) {
            eprintln!("warning: {} sets {name}, which no command reads", path.display());
        }
    }
    // The file is not read twice, since it may be a pipe.
    let mut again = Command::new(env::current_exe()?);
    again.args(without_flag(arguments)).envs(settings).env_remove(VARIABLE);
    Err(again.exec()).context("cannot start with the file's settings")
}

fn joined_value(argument: &OsString) -> Option<&str> {
    argument.to_str()?.strip_prefix(FLAG)?.strip_prefix('=')
}

fn named_file(arguments: &[OsString]) -> Option<PathBuf> {
    let separate = arguments.windows(2).find(|pair| pair[0] == FLAG).map(|pair| pair[1].clone());
    let joined = || arguments.iter().find_map(joined_value).map(OsString::from);
    separate
        .or_else(joined)
        .or_else(|| env::var_os(VARIABLE))
        .filter(|path| !path.is_empty())
        .map(Into::into)
}

fn without_flag(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let Some(index) = arguments.windows(2).position(|pair| pair[0] == FLAG) {
        arguments.drain(index..=index + 1);
    } else if let Some(index) = arguments.iter().position(|each| joined_value(each).is_some()) {
        arguments.remove(index);
    }
    arguments
}

pub fn read(path: &Path) -> anyhow::Result<Vec<(String, String)>> {
    let settings = fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    settings.with_context(|| format!("cannot read the settings in {}", path.display()))
}

fn parse(bytes: &[u8]) -> anyhow::Result<Vec<(String, String)>> {
    // A byte order mark, which Windows writes, overrides the encoding.
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    ensure!(!is_damaged && !text.contains('\0'), "save the file as UTF-8");
    let mut settings: Vec<(String, String)> = Vec::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = parse_line(line).map_err(|error| anyhow!("line {number}: {error}"))?;
        // The last line for a name counts, as in a shell.
        settings.retain(|(earlier, _)| earlier != name);
        settings.push((name.to_owned(), value));
    }
    Ok(settings)
}

fn parse_line(line: &str) -> anyhow::Result<(&str, String)> {
    let line = line.strip_prefix("export ").unwrap_or(line);
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let pair = line.split_once('=').filter(|(name, _)| is_name(name.trim()));
    let (name, value) = pair.context("write NAME=value")?;
    let mut characters = value.trim_start().chars();
    let value = match characters.next() {
        Some(quote @ ('"' | '\'')) => {
            let (inside, rest) =
                characters.as_str().split_once(quote).context("a quote is not closed")?;
            let rest = rest.trim_start();
            ensure!(
                rest.is_empty() || rest.starts_with('#'),
                "quotes must enclose the whole value"
            );
            inside
        }
        Some('“' | '”' | '‘' | '’') => bail!("use straight quotes, not typographic ones"),
        _ => [" #", "\t#"]
            .iter()
            .fold(value, |value, mark| value.split(mark).next().unwrap_or(value))
            .trim(),
    };
    Ok((name.trim(), value.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "# shop\n\nA=p$ss#w=rd\nexport B = Café <a@b.c>  # sender\nC=\"x # y\" # z\nD=1\nD='\\n'";

    #[test]
    fn values_are_literal_however_the_file_was_saved() {
        let expected = [("A", "p$ss#w=rd"), ("B", "Café <a@b.c>"), ("C", "x # y"), ("D", "\\n")];
        let expected = expected.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let windows = format!("\u{feff}{}\r\n", FILE.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            [FILE.as_bytes(), windows.as_bytes(), &utf16, FILE.replace('\n', "\r").as_bytes()]
        {
            assert_eq!(parse(bytes).unwrap(), expected);
        }
    }

    #[test]
    fn a_mistake_is_named_by_its_line_and_not_repeated() {
        for (file, expected) in [
            (&b"A=1\nhunter2"[..], "line 2: write NAME=value"),
            (b"A: hunter2=", "line 1: write NAME=value"),
            (b"A='hunter2", "line 1: a quote is not closed"),
            (b"A='hunter'2", "line 1: quotes must enclose the whole value"),
            ("A=“hunter2”".as_bytes(), "line 1: use straight quotes, not typographic ones"),
            (b"A=caf\xe9", "save the file as UTF-8"),
        ] {
            assert_eq!(parse(file).unwrap_err().to_string(), expected);
        }
    }
}
