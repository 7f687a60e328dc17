//! An order's amount, line by line, as mails, pages and receipts show it.

use seckill_domain::Order;

use crate::language::Language;

/// Each with its label. An order without shipping or tax has only its total.
pub fn lines(order: &Order, language: Language) -> Vec<(String, String)> {
    let (bill, say) = (order.bill(), |id| language.say(id).to_owned());
    let tax = |included| {
        let percent = language
            .number(&bill.tax.filter(|tax| tax.included == included)?.percent().to_string());
        let values = [("percent", &*percent)];
        let label = if included {
            language.say_with("includes-percent-tax", &values)
        } else {
            language.say_with("percent-tax", &values)
        };
        Some((label, bill.tax_amount))
    };
    let (goods, total) = (order.goods_amount(), order.total.amount);
    let lines = [
        (goods != total).then(|| (say("goods"), goods)),
        (bill.shipping_amount > 0).then(|| (say("shipping"), bill.shipping_amount)),
        tax(false),
        Some((say("total"), total)),
        tax(true),
    ];
    let show = |(label, amount)| (label, language.money(amount, &order.total.currency));
    lines.into_iter().flatten().map(show).collect()
}
