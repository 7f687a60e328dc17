//! OpenDocument's workbooks, a cell at a time. Calamine would lay out every repeated cell before any
//! limit applies, which makes gigabytes of a tiny file, and it drops the text that a cell shows.

use std::io::BufRead;

use anyhow::{Context, ensure};
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    rows::{Budget, Row, Sheet},
    shown,
};
use crate::values::cells::{is_digits, is_formula_error};

const DAMAGED: &str = "the workbook is damaged: save it again";
const MAX_CELL_BYTES: usize = 1 << 20;

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(unescape(&element.try_get_attribute(name).ok()??.value).ok()?.into_owned())
}

fn repeats(element: &BytesStart, name: &str) -> usize {
    attribute(element, name).and_then(|text| text.parse::<u32>().ok()).unwrap_or(1) as usize
}

pub fn read(content: impl BufRead, wanted: &dyn Fn(&str) -> bool) -> anyhow::Result<Vec<Sheet>> {
    let mut xml = Reader::from_reader(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut sheets, mut budget) = (Vec::<Sheet>::new(), Budget::default());
    let (mut buffer, mut inner) = (Vec::new(), Vec::new());
    let (mut row, mut index, mut copies) = (Row::default(), 0_usize, 1);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).ok().context(DAMAGED)? {
            Event::Start(element) => match element.local_name().as_ref() {
                "table" => match attribute(&element, "table:name").filter(|name| wanted(name)) {
                    Some(name) => {
                        sheets.push((name, Vec::new()));
                        row = Row::numbered(1);
                    }
                    None => {
                        _ = xml
                            .read_to_end_into(element.name(), &mut inner)
                            .ok()
                            .context(DAMAGED)?
                    }
                },
                "table-row" => {
                    (index, copies) = (0, repeats(&element, "table:number-rows-repeated"))
                }
                "table-cell" | "covered-table-cell" => {
                    let (text, is_number) = value_of(&element, shown_text(&mut xml, &mut inner)?);
                    let end =
                        index.saturating_add(repeats(&element, "table:number-columns-repeated"));
                    if !text.trim().is_empty() {
                        for at in index..end.min(index + 2 * super::rows::MAX_COLUMNS) {
                            budget.put(&mut row, at, &text, is_number)?;
                        }
                    }
                    index = end;
                }
                _ => {}
            },
            Event::End(element) if element.local_name().as_ref() == "table-row" => {
                let next = Row::numbered(row.number + copies);
                let (first, (_, rows)) =
                    (std::mem::replace(&mut row, next), sheets.last_mut().context(DAMAGED)?);
                if !first.cells.is_empty() {
                    let mut further = Vec::new();
                    for number in first.number + 1..row.number {
                        let mut copy = Row::numbered(number);
                        for (at, cell) in first.cells.iter().enumerate() {
                            budget.put(&mut copy, at, cell, first.is_number(at))?;
                        }
                        further.push(copy);
                    }
                    rows.extend([first].into_iter().chain(further));
                }
            }
            Event::Eof => return Ok(sheets),
            _ => {}
        }
    }
}

/// Up to the cell's end, without its comments.
fn shown_text(xml: &mut Reader<impl BufRead>, buffer: &mut Vec<u8>) -> anyhow::Result<String> {
    let (mut text, mut depth) = (String::new(), 0_usize);
    loop {
        buffer.clear();
        ensure!(text.len() <= MAX_CELL_BYTES, "a cell has more than 1 MiB");
        match xml.read_event_into(buffer).ok().context(DAMAGED)? {
            Event::Start(element) if element.local_name().as_ref() == "annotation" => {
                xml.read_to_end_into(element.name(), &mut Vec::new()).ok().context(DAMAGED)?;
            }
            Event::Start(element) => {
                depth += 1;
                match element.local_name().as_ref() {
                    "p" | "line-break" if !text.is_empty() => text.push('\n'),
                    "s" => text += &" ".repeat(repeats(&element, "text:c").min(100)),
                    "tab" => text.push('\t'),
                    _ => {}
                }
            }
            Event::Text(piece) if depth > 0 => text += &piece.xml10_content(),
            Event::GeneralRef(name) => {
                text += &unescape(&format!("&{};", &*name)).ok().context(DAMAGED)?
            }
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

/// The value where the cell has one, since what it shows may be rounded, or in any order of day and month.
fn value_of(cell: &BytesStart, shown: String) -> (String, bool) {
    let exact = match attribute(cell, "office:value-type").as_deref() {
        _ if is_formula_error(&shown) && !shown.starts_with("###") => None,
        // A format has made a code of it, as in VIP-0042.
        Some("float")
            if shown.trim_start_matches('-').contains('-') && !shown.contains(['.', ',']) =>
        {
            None
        }
        Some("float" | "currency") => {
            let least_digits = if is_digits(&shown) { shown.len() } else { 0 };
            let value = attribute(cell, "office:value").and_then(|it| it.parse().ok());
            return value
                .map_or((shown, false), |value| (shown::number(value, least_digits), true));
        }
        Some("date") => attribute(cell, "office:date-value").map(|date| {
            // Midnight is left out of the value.
            if shown.contains(':') && !date.contains('T') { date + " 00:00:00" } else { date }
        }),
        Some("time") => {
            attribute(cell, "office:time-value").and_then(|it| seconds_of(&it)).map(shown::duration)
        }
        Some("boolean") => attribute(cell, "office:boolean-value"),
        _ => attribute(cell, "office:string-value").filter(|_| shown.is_empty()),
    };
    (exact.unwrap_or(shown), false)
}

/// From `PT01H30M00S`.
fn seconds_of(text: &str) -> Option<f64> {
    Some(
        humantime::parse_duration(&text.to_lowercase().replace(['p', 't'], "")).ok()?.as_secs_f64(),
    )
}
