//! Settings from a file of `NAME=value` lines.
//!
//! Values are literal. The usual crates expand `$` inside a password, refuse
//! `Shop <shop@example.com>`, and print the offending line, secret and all.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use seckill_text::encoding;

pub const VARIABLE: &str = "SECKILL_ENV_FILE";

pub struct EnvFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub settings: Vec<(String, String)>,
}

impl EnvFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Self::new(path, fs::read(path))
    }

    /// From the outcome of reading `path`, or a copy of it.
    pub fn new(path: &Path, bytes: io::Result<Vec<u8>>) -> anyhow::Result<Self> {
        let failed = || format!("cannot read the settings in {}", path.display());
        let bytes = bytes.with_context(failed)?;
        Ok(Self { path: path.to_owned(), settings: parse(&bytes).with_context(failed)?, bytes })
    }
}

fn parse(bytes: &[u8]) -> anyhow::Result<Vec<(String, String)>> {
    let text = encoding::utf8(bytes)?;
    let mut settings: Vec<(String, String)> = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = parse_line(line).map_err(|error| anyhow!("line {number}: {error}"))?;
        // Other names keep their case, which matters for such as `https_proxy`.
        let name = Some(name.to_uppercase())
            .filter(|it| it.starts_with("SECKILL_"))
            .unwrap_or_else(|| name.into());
        // The last line for a name counts, as in a shell.
        settings.retain(|(earlier, _)| *earlier != name);
        settings.push((name, value));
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
    fn our_names_count_in_any_case() {
        let names: Vec<_> = parse(b"seckill_registration=off\nhttps_proxy=a")
            .unwrap()
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        assert_eq!(names, ["SECKILL_REGISTRATION", "https_proxy"]);
    }

    #[test]
    fn a_mistake_is_named_by_its_line_and_not_repeated() {
        for (file, expected) in [
            (&b"A=1\nhunter2"[..], "line 2: write NAME=value"),
            (b"A: hunter2=", "line 1: write NAME=value"),
            (b"A='hunter2", "line 1: a quote is not closed"),
            (b"A='hunter'2", "line 1: quotes must enclose the whole value"),
            ("A=“hunter2”".as_bytes(), "line 1: use straight quotes, not typographic ones"),
            (b"A=caf\xe9", "line 1 is not valid UTF-8: save the file as UTF-8"),
        ] {
            assert_eq!(parse(file).unwrap_err().to_string(), expected);
        }
    }
}
