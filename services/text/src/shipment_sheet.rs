//! A spreadsheet of tracking numbers. It is often the packing list, filled in.

use std::collections::HashMap;

use anyhow::{Context, bail, ensure};
use seckill_domain::{OrderId, Shipment, Understood, limits::MAX_LIST_CHANGE};

use crate::{
    sheet::{
        FileOptions, Table,
        headings::{is_among, key},
        mistakes::Mistakes,
        rows::Row,
    },
    values::cells,
};

/// For the order, the tracking number, the carrier and the link, in that order.
const HEADINGS: [&str; 4] = [
    "orderid order ordernumber orderno order# id bestellnummer bestellung pedido númerodepedido commande numérodecommande 订单号 注文番号",
    "trackingnumber tracking trackingno tracking# trackingcode trackingid sendungsnummer trackingnummer seguimiento \
        númerodeseguimiento suivi numérodesuivi 运单号 快递单号 追跡番号 伝票番号",
    "carrier courier shipper shippingcarrier trackingcompany versanddienstleister transportista transporteur 快递公司 承运商 配送業者",
    "trackingurl trackinglink",
];

pub struct Parcel {
    pub row: usize,
    pub order_id: OrderId,
    pub shipment: Shipment,
}

pub struct ShipmentSheet {
    pub parcels: Vec<Parcel>,
    /// The rows without a tracking number.
    pub without_number: usize,
    pub understood: Understood,
}

fn headed<'a>(row: &'a Row, names: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..row.cells.len()).filter(move |at| is_among(&key(row.cell(*at)), names))
}

/// Of several with a fitting heading, the one that has values, and "ID" only if there is no other.
fn choose(table: &Table, names: &str) -> anyhow::Result<Option<usize>> {
    let mut found: Vec<_> = headed(&table.header, names).collect();
    let merit = |at: &usize| {
        let is_filled = |row: &Row| row.number > table.header.number && !row.cell(*at).is_empty();
        (table.rows.iter().any(is_filled), key(table.header.cell(*at)) != "id")
    };
    let best = found.iter().map(merit).max();
    found.retain(|at| Some(merit(at)) == best);
    if let ([a, b, ..], Some((true, _))) = (found.as_slice(), best) {
        bail!(
            "two columns could be the same thing, {} and {}: remove or rename one",
            table.name_of(*a),
            table.name_of(*b)
        );
    }
    Ok(found.first().copied())
}

/// `carrier` is for the rows that name none.
pub fn read(
    file: &[u8],
    options: &FileOptions,
    carrier: &str,
    mistakes: &mut Mistakes,
) -> anyhow::Result<ShipmentSheet> {
    let score = |row: &Row| {
        HEADINGS
            .iter()
            .filter(|names| headed(row, names).next().is_some())
            .count()
            .saturating_sub(1)
    };
    let mut table = Table::open(file, options, score)?;
    let [order, number, by, url] = HEADINGS.map(|names| choose(&table, names));
    let (order, number) =
        order?.zip(number?).context("it needs the columns order_id and tracking_number")?;
    let columns = [Some(order), Some(number), by?, url?];
    table.sift(|row| cells::is_digits(row.cell(order)) && row.cell(order).len() > 9, mistakes);

    let (mut parcels, mut without_number) = (Vec::<Parcel>::new(), 0);
    let (mut by_order, mut rows_by_number) = (HashMap::<OrderId, usize>::new(), HashMap::new());
    for row in &table.rows {
        match parcel(row, columns, carrier) {
            Err(why) => mistakes.in_row(row.number, format!("{why:#}")),
            Ok(None) => {
                without_number += 1;
                table.skipped.in_row(row.number, "no tracking number");
            }
            Ok(Some(new)) => match by_order.get(&new.order_id).map(|index| &parcels[*index]) {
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
                    by_order.insert(new.order_id, parcels.len());
                    parcels.push(new);
                }
            },
        }
    }
    ensure!(
        parcels.len() <= MAX_LIST_CHANGE,
        "it has more than {MAX_LIST_CHANGE} parcels: upload it in parts"
    );
    let numbers = parcels.iter().map(|parcel| parcel.shipment.tracking_number.as_str());
    let understood = table.understood(|index| columns.contains(&Some(index)), numbers);
    Ok(ShipmentSheet { parcels, without_number, understood })
}

fn parcel(
    row: &Row,
    columns: [Option<usize>; 4],
    default_carrier: &str,
) -> anyhow::Result<Option<Parcel>> {
    let [order, number, carrier, url] =
        columns.map(|index| index.map_or("", |index| row.cell(index)));
    if number.is_empty() || cells::is_placeholder(number) {
        return Ok(None);
    }
    [number, carrier, url].into_iter().try_for_each(cells::check_intact)?;
    // Narrowing would make a space of a line break, and one number of two.
    ensure!(!number.contains(char::is_control), "the tracking number must be one line");
    let number = cells::narrow(number);
    ensure!(
        number.contains(|each: char| each.is_ascii_digit()),
        "the tracking number has no digit"
    );
    let order = cells::narrow(cells::code(order).context("the order's id")?);
    let order_id =
        order.trim_start_matches('#').parse().map(OrderId).ok().context("it has no order's id")?;
    let shipment = Shipment {
        carrier: cells::text(if carrier.is_empty() { default_carrier.trim() } else { carrier }),
        tracking_number: cells::code(&number).context("the tracking number")?.to_owned(),
        tracking_url: Some(url.to_owned()).filter(|url| !url.is_empty()),
    };
    Ok(Some(Parcel { row: row.number, order_id, shipment }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parcels(file: impl AsRef<[u8]>) -> Result<Vec<(i64, String, String)>, String> {
        let mut mistakes = Mistakes::default();
        let ShipmentSheet { parcels, .. } =
            read(file.as_ref(), &FileOptions::default(), "DHL", &mut mistakes)
                .map_err(|why| why.to_string())?;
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
            "ID,注文番号,追跡番号\n1,7,0034\nID,注文番号,追跡番号\n合計,,1",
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
            ("order,tracking\n7,\"A1\nA2\"", "row 2: the tracking number must be one line"),
            ("order,tracking\n7,#N/A", "row 2: this is a formula's error"),
            ("order no,order,tracking\n1,7,A1", "two columns could be"),
            ("order,carrier\n7,DHL", "it needs the columns"),
        ] {
            let refusal = parcels(file).unwrap_err();
            assert!(refusal.contains(why), "{refusal}");
        }
    }
}
