//! A sheet's XML, packed as ods and as xlsx. Changing an archive's bytes would only break its checksums.
#![no_main]

use std::io::{Cursor, Write};

use seckill_text::sheet::{FileOptions, Table};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const XLSX: [(&str, &str); 4] = [
    (
        "_rels/.rels",
        "<Relationships><Relationship Id='b' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument' Target='xl/workbook.xml'/></Relationships>",
    ),
    ("xl/workbook.xml", "<workbook><sheets><sheet name='a' r:id='s'/></sheets></workbook>"),
    (
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='s' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet' Target='worksheets/1.xml'/></Relationships>",
    ),
    (
        "xl/styles.xml",
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='46'/></cellXfs></styleSheet>",
    ),
];

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    let (name, others) = if xml.starts_with(b"<w") {
        ("xl/worksheets/1.xml", &XLSX[..])
    } else {
        ("content.xml", &[][..])
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in
        others.iter().map(|(name, text)| (*name, text.as_bytes())).chain([(name, xml)])
    {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(content).unwrap();
    }
    let _ = Table::open(&zip.finish().unwrap().into_inner(), &FileOptions::default(), |_| 0);
});
