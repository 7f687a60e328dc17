//! Excel's workbooks, a cell at a time.

use std::io::Cursor;

use anyhow::Context;
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use chrono::{NaiveDate, TimeDelta};

use super::{
    rows::{Budget, Row, Sheet},
    shown,
};

pub fn read(
    mut book: Xlsx<Cursor<&[u8]>>,
    wanted: &dyn Fn(&str) -> bool,
) -> anyhow::Result<Vec<Sheet>> {
    let (mut sheets, mut budget) = (Vec::new(), Budget::default());
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet
            || sheet.visible != SheetVisible::Visible
            || !wanted(&sheet.name)
        {
            continue;
        }
        let damaged = "the workbook is damaged: save it again";
        let mut cells = book.worksheet_cells_reader(&sheet.name).ok().context(damaged)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some((cell, style)) = cells.next_cell_with_style_id().ok().context(damaged)? {
            let (number, index) =
                (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            if rows.last().is_none_or(|row| row.number != number) {
                rows.pop_if(|row| row.cells.is_empty());
                rows.push(Row::numbered(number));
            }
            let format = cells.styles().get(style).and_then(|it| it.number_format.as_ref());
            let (text, is_number) =
                text_of(cell.get_value(), format.map_or("", |it| &it.format_code));
            rows.last_mut().map(|row| budget.put(row, index, &text, is_number)).transpose()?;
        }
        rows.pop_if(|row| row.cells.is_empty());
        sheets.push((sheet.name, rows));
    }
    Ok(sheets)
}

fn text_of(value: &DataRef, format: &str) -> (String, bool) {
    let least_digits = if format.bytes().all(|byte| byte == b'0') { format.len() } else { 0 };
    let text = match value {
        DataRef::Int(number) => return (shown::number(*number as f64, least_digits), true),
        DataRef::Float(number) if let Some(code) = shown::as_code(*number, format) => code,
        DataRef::Float(number) => return (shown::number(*number, least_digits), true),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) => time_of(time, format).unwrap_or_else(|| "#NUM!".into()),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    };
    (text, false)
}

fn time_of(time: &ExcelDateTime, format: &str) -> Option<String> {
    let days = Some(time.as_f64()).filter(|days| (0.0..3e6).contains(days))?;
    if time.is_duration() || days < 1.0 {
        return Some(shown::duration(days * 86_400.0));
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())?;
    if days.fract() == 0.0
        && !format.is_empty()
        && !format.contains(':')
        && !format.contains(['h', 'H'])
    {
        return Some(date.to_string());
    }
    // A sum of fractions of a day can fall just short of its second.
    let time = date.and_hms_opt(hour.into(), minute.into(), second.into())?;
    Some((time + TimeDelta::seconds((milli >= 500).into())).to_string())
}
