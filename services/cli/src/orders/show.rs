//! Orders for people to read.

use seckill_api::{CodeView, HistoryView, OperatorOrderView, OrderWithHistory, PaymentView};
use seckill_text::money;

use crate::output::{cell, print, print_table};

fn amount(payment: &PaymentView) -> String {
    money::display(payment.amount, &payment.currency)
}

pub fn orders(orders: &[OperatorOrderView]) -> anyhow::Result<()> {
    let row = |OperatorOrderView { order, buyer, email, payments, .. }: &OperatorOrderView| {
        // A stray payment may be in another currency than its order.
        let owed = payments.iter().filter(|payment| payment.state == "refund_due");
        let owed: Vec<_> = owed.map(amount).collect();
        vec![
            cell(&order.id),
            cell(&order.status),
            cell(&order.quantity),
            money::display(order.amount, &order.currency),
            if owed.is_empty() { "-".into() } else { owed.join(" + ") },
            cell(buyer),
            cell(email),
        ]
    };
    print_table(
        &["id", "status", "quantity", "amount", "owed back", "buyer", "email"],
        orders.iter().map(row),
    )
}

pub fn details(OrderWithHistory { order, history }: OrderWithHistory) -> anyhow::Result<()> {
    orders(std::slice::from_ref(&order))?;
    let OperatorOrderView { order, payments, .. } = order;
    print("")?;
    let facts = [
        ("sale_id", cell(&order.sale_id)),
        ("sku", cell(&order.sku)),
        ("source", cell(&order.source)),
        ("pay_by", cell(&order.pay_by)),
        ("reason", cell(&order.reason)),
        ("metadata", cell(&order.metadata)),
    ];
    print_table(&[], facts.map(|(name, value)| vec![name.to_owned(), value]))?;
    if let Some(share) = order.share {
        let share = money::display(share, &order.currency);
        print(format_args!("\nIts share of the red packet is {share}."))?;
    }
    if !order.codes.is_empty() {
        print("")?;
        let row = |code: &CodeView| vec![cell(&code.code), cell(&code.redeemed_at)];
        print_table(&["code", "redeemed_at"], order.codes.iter().map(row))?;
    }
    if !payments.is_empty() {
        print("")?;
        let row = |each: &PaymentView| vec![cell(&each.id), amount(each), cell(&each.state)];
        print_table(&["payment", "amount", "state"], payments.iter().map(row))?;
    }
    print("")?;
    let row = |each: &HistoryView| {
        vec![cell(&each.at), cell(&each.action), cell(&each.status), cell(&each.actor)]
    };
    print_table(&["at", "action", "status", "actor"], history.iter().map(row))
}
