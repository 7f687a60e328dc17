//! An order's amount, line by line, as mails, pages and receipts show it.

use seckill_domain::Order;

use crate::{language::Language, money};

/// Each with its label. An order without shipping or tax has only its total.
pub fn lines(order: &Order, language: Language) -> Vec<(String, String)> {
    let (bill, say) =
        (order.bill(), |english: &str, chinese: &str| language.pick(english, chinese).to_owned());
    let tax = |included| {
        let percent = bill.tax.filter(|tax| tax.included == included)?.percent();
        let label = match included {
            true => say(&format!("Includes {percent}% tax"), &format!("含税（{percent}%）")),
            false => say(&format!("{percent}% tax"), &format!("税费（{percent}%）")),
        };
        Some((label, bill.tax_amount))
    };
    let (goods, total) = (order.goods_amount(), order.total.amount);
    let lines = [
        (goods != total).then(|| (say("Goods", "商品金额"), goods)),
        (bill.shipping_amount > 0).then(|| (say("Shipping", "运费"), bill.shipping_amount)),
        tax(false),
        Some((say("Total", "合计"), total)),
        tax(true),
    ];
    let show = |(label, amount)| (label, money::display(amount, &order.total.currency));
    lines.into_iter().flatten().map(show).collect()
}
