//! Sending a file, and showing what was made of it.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, ensure};
use seckill_api::UnderstoodView;
use seckill_platform::api_client::ApiClient;
use seckill_text::{sale_sheet::with_flags, sheet::FileOptions};
use serde_json::Value;

use crate::{output::cell, paths::with_query};

/// Of lists and of tracking numbers.
const MAX_FILE_MIB: usize = 5;

#[derive(clap::Args)]
#[group(skip)]
pub struct UploadArgs {
    /// Show what the file is read as and what would change, and keep nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    reading: FileOptions,
}

impl UploadArgs {
    pub async fn send<const N: usize>(
        &self,
        api: &ApiClient,
        file: &Path,
        path: &str,
        own: [(&str, Option<String>); N],
    ) -> anyhow::Result<Value> {
        let content =
            read(file, MAX_FILE_MIB).with_context(|| format!("cannot read {}", file.display()))?;
        // An older gateway would overlook a dry run, and it knows no typed values either.
        if self.dry_run {
            let known = api.post("/admin/values", &serde_json::json!({ "values": [] })).await;
            known.context("the gateway makes no dry run")?;
        }
        let FileOptions { encoding, sheet, .. } = self.reading.clone();
        let query = [
            ("dry_run", self.dry_run.then(|| "true".into())),
            ("encoding", encoding.map(|it| it.name().into())),
            ("sheet", sheet),
        ];
        api.upload(&with_query(path, own.into_iter().chain(query)), content)
            .await
            .map_err(|error| anyhow::anyhow!(with_flags(&error.to_string())))
    }
}

/// `-` is standard input.
pub fn read(path: &Path, max_mib: usize) -> anyhow::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, limit) = (Vec::new(), max_mib << 20);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than {max_mib} MiB: split it");
    Ok(bytes)
}

/// On standard error, since scripts read the rest.
pub fn explain(understood: &UnderstoodView) {
    let UnderstoodView {
        encoding,
        sheet,
        columns,
        skipped_columns,
        first,
        count,
        skipped,
        notes,
        ..
    } = understood;
    let more = if *count > first.len() { format!(", … ({count} in all)") } else { String::new() };
    let facts = [
        (
            "encoding",
            encoding
                .iter()
                .map(|name| {
                    format!("{name} (if names look wrong, give the right one with --encoding)")
                })
                .collect(),
        ),
        ("sheet", sheet.iter().cloned().collect()),
        (if columns.len() == 1 { "column" } else { "columns" }, vec![columns.join(", ")]),
        ("found", vec![first.join(", ") + &more]),
        ("not read", vec![skipped_columns.join(", ")]),
        ("skipped", skipped.clone()),
        ("note", notes.clone()),
    ];
    for (name, lines) in facts {
        lines
            .iter()
            .filter(|line| !line.is_empty())
            .for_each(|line| eprintln!("{name:9} {}", cell(line)));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_huge_file_is_refused_and_not_cut_short() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(17 << 20).unwrap();
        let error = super::read(file.path(), 16).err().unwrap();
        assert!(error.to_string().contains("larger than 16 MiB"));
    }
}
