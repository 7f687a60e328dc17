//! A spreadsheet of tracking numbers. It is often the packing list, filled in.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use seckill_domain::{OrderId, Shipment, limits::MAX_LIST_CHANGE};
use seckill_text::sheet::{
    cells, encoding,
    mistakes::Mistakes,
    records::{self, Row},
};

/// For the order, the tracking number, the carrier and the link, in that order.
const HEADINGS: [&str; 4] = [
    "orderid order ordernumber orderno id bestellnummer 订单号",
    "trackingnumber tracking trackingno trackingcode trackingid sendungsnummer 运单号 快递单号",
    "carrier courier shipper versanddienstleister 快递公司 承运商",
    "trackingurl trackinglink",
];

pub struct Parcel {
    pub row: usize,
    pub order_id: OrderId,
    pub shipment: Shipment,
}

fn column_named(heading: &str) -> Option<usize> {
    let key: String =
        heading.to_lowercase().chars().filter(|each| each.is_alphanumeric()).collect();
    HEADINGS.iter().position(|names| names.split(' ').any(|name| name == key))
}

/// Also gives the number of rows without a tracking number. `carrier` is for the rows that name none.
pub fn read(
    file: &[u8],
    carrier: &str,
    mistakes: &mut Mistakes,
) -> anyhow::Result<(Vec<Parcel>, usize)> {
    let is_heading = |text: &str| column_named(text).is_some();
    let text = encoding::decode(file, None, is_heading)?;
    let missing = "it needs the columns order_id and tracking_number";
    let (separator, header) = records::find_header(&text, is_heading).context(missing)?;
    let mut columns = [None; 4];
    for (index, column) in header
        .cells
        .iter()
        .enumerate()
        .filter_map(|(index, cell)| Some((index, column_named(cell)?)))
    {
        let earlier = columns[column].replace(index);
        ensure!(
            earlier.is_none(),
            "two columns could be the {}: remove or rename one",
            header.cells[index]
        );
    }
    ensure!(columns[..2].iter().all(Option::is_some), missing);

    let (mut parcels, mut skipped) = (Vec::<Parcel>::new(), 0);
    let (mut seen, mut rows_by_number) = (HashMap::new(), HashMap::new());
    for row in records::split(&text, separator) {
        let row = row?;
        if row.number <= header.number || row.cells == header.cells {
            continue;
        }
        match parcel(&row, &header, columns, carrier) {
            Err(why) => mistakes.in_row(row.number, format!("{why:#}")),
            Ok(None) => skipped += 1,
            Ok(Some(new)) => {
                match seen.get(&new.order_id).and_then(|index| parcels.get::<usize>(*index)) {
                    Some(earlier) if earlier.shipment == new.shipment => {}
                    Some(earlier) => mistakes.in_row(
                        row.number,
                        format!("row {} gives this order another tracking number", earlier.row),
                    ),
                    None => {
                        // As a spreadsheet leaves them once it has rounded long numbers.
                        if let Some(earlier) =
                            rows_by_number.insert(new.shipment.tracking_number.clone(), row.number)
                        {
                            mistakes.in_row(
                                row.number,
                                format!("row {earlier} has the same tracking number"),
                            );
                        }
                        seen.insert(new.order_id, parcels.len());
                        parcels.push(new);
                    }
                }
            }
        }
    }
    ensure!(
        parcels.len() <= MAX_LIST_CHANGE,
        "it has more than {MAX_LIST_CHANGE} parcels: upload it in parts"
    );
    Ok((parcels, skipped))
}

fn parcel(
    row: &Row,
    header: &Row,
    columns: [Option<usize>; 4],
    default_carrier: &str,
) -> anyhow::Result<Option<Parcel>> {
    ensure!(!row.has_stray_quote, "a quotation mark is out of place");
    ensure!(
        row.cells.iter().skip(header.cells.len()).all(String::is_empty),
        "it has more cells than the header"
    );
    let [order, number, carrier, url] = columns
        .map(|index| index.and_then(|index| row.cells.get(index)).map_or("", String::as_str));
    if ["", "-", "–", "n/a"].contains(&&*number.to_lowercase()) {
        return Ok(None);
    }
    [number, carrier, url].into_iter().try_for_each(cells::check_intact)?;
    ensure!(
        number.contains(|each: char| each.is_ascii_digit()),
        "the tracking number has no digit"
    );
    let order = cells::code(order).context("the order's id")?;
    let order_id =
        order.trim_start_matches('#').parse().map(OrderId).ok().context("it has no order's id")?;
    let shipment = Shipment {
        carrier: cells::text(if carrier.is_empty() { default_carrier.trim() } else { carrier }),
        tracking_number: cells::code(number).context("the tracking number")?.to_owned(),
        tracking_url: Some(url.to_owned()).filter(|url| !url.is_empty()),
    };
    Ok(Some(Parcel { row: row.number, order_id, shipment }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parcels(file: impl AsRef<[u8]>) -> Result<Vec<(i64, String, String)>, String> {
        let mut mistakes = Mistakes::default();
        let (parcels, _) =
            read(file.as_ref(), "DHL", &mut mistakes).map_err(|why| why.to_string())?;
        let each = |Parcel { order_id, shipment, .. }| {
            (order_id.0, shipment.carrier, shipment.tracking_number)
        };
        if mistakes.is_empty() {
            Ok(parcels.into_iter().map(each).collect())
        } else {
            Err(mistakes.to_string())
        }
    }

    #[test]
    fn files_as_spreadsheets_save_them_give_the_same_parcels() {
        let expected = Ok(vec![(7, "DHL".to_owned(), "0034".to_owned())]);
        let utf16: Vec<u8> = "\u{feff}Order\tTracking no.\r\n7\t0034\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(parcels(utf16), expected);
        for file in [
            "order,tracking\n7,0034\n8,-\n9,N/A",
            "order_id,name,carrier,tracking_number\n\"7\t\",Ann,,=\"0034\"\n8,Bo,,\n",
            "\u{feff}Friday's parcels;;\r\nBestellnummer;Sendungsnummer;\r\n#7;'0034;\r\n7;0034;\r\n;;\r\n",
        ] {
            assert_eq!(parcels(file), expected, "{file}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_row() {
        for (file, why) in [
            (
                "order,tracking\n1.31488E+17,A1",
                "row 2: the order's id: the spreadsheet has rounded it",
            ),
            (
                "order,tracking\n7,3.40434E+19",
                "row 2: the tracking number: the spreadsheet has rounded it",
            ),
            ("order,tracking\n7,A1\n7,A2", "row 3: row 2 gives this order another"),
            ("order,tracking\n7,A1\n8,A1", "row 3: row 2 has the same"),
            ("order,tracking\n7,tomorrow", "row 2: the tracking number has no digit"),
            ("order,tracking\n7,#N/A", "row 2: this is a formula's error"),
            ("id,order,tracking\n1,7,A1", "two columns could be"),
            ("order,carrier\n7,DHL", "it needs the columns"),
        ] {
            let refusal = parcels(file).unwrap_err();
            assert!(refusal.contains(why), "{refusal}");
        }
    }
}
