//! A workbook is a zip archive, which must not unpack to more than we can hold.

use std::io::{self, BufReader, Cursor, Read};

use anyhow::{Context, ensure};
use zip::ZipArchive;

use super::{ods, rows::Sheet, xlsx};

const MAX_UNPACKED_MIB: u64 = 100;
/// These parts are held in memory whole, at many times their size.
const MAX_PART_MIB: [(&str, u64); 2] = [("sharedstrings.xml", 32), ("styles.xml", 4)];
const DAMAGED: &str = "it is not a workbook that can be read: save it again as xlsx, ods or CSV";

/// Gives the format, and the sheets that are `wanted` by their names.
pub fn read(
    bytes: &[u8],
    wanted: &dyn Fn(&str) -> bool,
) -> anyhow::Result<(&'static str, Vec<Sheet>)> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
    let total = archive.decompressed_size().unwrap_or(0);
    let too_large = format!(
        "unpacked, the workbook has more than {MAX_UNPACKED_MIB} MiB: split it, or save the sheet as CSV"
    );
    ensure!(total <= u128::from(MAX_UNPACKED_MIB << 20), too_large);
    let mut left = MAX_UNPACKED_MIB << 20;
    for index in 0..archive.len() {
        let part = archive.by_index(index).context(DAMAGED)?;
        let (name, stated) = (String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size());
        for (ending, most) in MAX_PART_MIB {
            ensure!(
                !name.ends_with(ending) || stated <= most << 20,
                "unpacked, the workbook's {ending} has more than {most} MiB: save the sheet as CSV"
            );
        }
        left = left.checked_sub(stated).with_context(|| too_large.clone())?;
        // The stated size can be a lie.
        ensure!(
            io::copy(&mut part.take(stated + 1), &mut io::sink()).is_ok_and(|size| size == stated),
            DAMAGED
        );
    }
    if let Ok(content) = archive.by_name("content.xml") {
        return Ok(("ods", ods::read(BufReader::new(content), wanted)?));
    }
    Ok((
        "xlsx",
        xlsx::read(calamine::Reader::new(Cursor::new(bytes)).ok().context(DAMAGED)?, wanted)?,
    ))
}
