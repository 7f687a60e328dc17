//! A code for each paid unit, given out in the transaction that makes it paid.

mod redeem;
mod spare;

use std::collections::{BTreeMap, HashMap};

pub use redeem::present;
use seckill_platform::database::{Connection, DatabaseError, Row, Value, sql};
use seckill_proto::{Code, CodeSource, Order};
pub use spare::{change as change_spare, count as count_spare};

use crate::{error::Result, ledger::LockedSale};

/// Crockford's base 32, which has no I, L, O or U to misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 80 bits, which cannot be guessed.
const SIGNS: usize = 16;

fn in_groups(signs: &[char]) -> String {
    signs.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

fn generate() -> String {
    in_groups(&rand::random::<[u8; SIGNS]>().map(|byte| ALPHABET[usize::from(byte % 32)].into()))
}

/// A generated code, however it was typed.
fn as_generated(typed: &str) -> String {
    let sign = |typed: char| match typed.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    in_groups(
        &typed.chars().filter(|each| !matches!(each, '-' | ' ')).map(sign).collect::<Vec<_>>(),
    )
}

pub async fn issue(sale: &mut LockedSale) -> Result<()> {
    let mut by_variant: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for paid in sale.newly_paid() {
        let units = std::iter::repeat_n(paid.order_id, paid.quantity as usize);
        by_variant.entry(paid.variant_id).or_default().extend(units);
    }
    for (variant_id, order_ids) in by_variant {
        let (head, codes) = if sale.rules.codes() == CodeSource::Uploaded {
            let codes = spare::take(sale, variant_id, order_ids.len()).await?;
            ("REPLACE INTO codes (code, sale_id, variant_id, order_id)", codes)
        } else {
            let codes = order_ids.iter().map(|_| generate()).collect();
            ("INSERT INTO codes (code, sale_id, variant_id, order_id)", codes)
        };
        let row = |(code, order_id): (String, i64)| -> [Value; 4] {
            [code.into(), sale.id.into(), variant_id.into(), order_id.into()]
        };
        let rows = codes.into_iter().zip(order_ids).map(row).collect();
        sale.transaction.insert(head, rows).await?;
    }
    Ok(())
}

pub async fn attach(
    connection: &mut Connection,
    orders: Vec<&mut Order>,
) -> std::result::Result<(), DatabaseError> {
    let mut by_sale: BTreeMap<i64, Vec<&mut Order>> = BTreeMap::new();
    for order in orders.into_iter().filter(|order| order.paid_at_ms.is_some()) {
        by_sale.entry(order.sale_id).or_default().push(order);
    }
    for (sale_id, orders) in by_sale {
        let query = sql(
            "SELECT order_id, code, redeemed_at_ms FROM codes WHERE sale_id = ? AND order_id IN ",
        );
        let query = query.bind(sale_id).list(orders.iter().map(|order| order.id));
        let read = |row: &Row| {
            Ok((
                row.get("order_id")?,
                Code { text: row.get("code")?, redeemed_at_ms: row.get("redeemed_at_ms")? },
            ))
        };
        let mut found: Vec<(i64, Code)> = connection.fetch_as(query, read).await?;
        // Here and not in the query, which must not be tempted to walk the primary key.
        found.sort_by(|(_, a), (_, b)| a.text.cmp(&b.text));
        let mut by_order: HashMap<i64, Vec<Code>> = HashMap::new();
        found
            .into_iter()
            .for_each(|(order_id, code)| by_order.entry(order_id).or_default().push(code));
        for order in orders {
            order.codes = by_order.get(&order.id).cloned().unwrap_or_default();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generated_code_is_recognised_however_it_is_typed() {
        assert_eq!(as_generated("abcd efgh-o1il2345"), "ABCD-EFGH-0111-2345");
        let code = generate();
        assert_eq!((code.len(), as_generated(&code.to_lowercase())), (19, code));
    }
}
