//! Orders for people to read.

use seckill_api::{
    CodeView, GrantedRefund, HistoryView, OperatorOrderView, OrderWithHistory, PaymentView,
};
use seckill_text::money;

use crate::output::{cell, print, print_table};

fn amount(payment: &PaymentView) -> String {
    money::display(payment.amount, &payment.currency)
}

pub fn orders(orders: &[OperatorOrderView]) -> anyhow::Result<()> {
    let row = |OperatorOrderView { order, buyer, email, payments, .. }: &OperatorOrderView| {
        // A stray payment may be in another currency than its order.
        let owed = payments.iter().filter_map(|payment| {
            // The last release's gateway does not say how much.
            let whole = (payment.state == "refund_due").then_some(payment.amount);
            let owed = Some(payment.owed).filter(|owed| *owed > 0).or(whole)?;
            Some(money::display(owed, &payment.currency))
        });
        let owed: Vec<_> = owed.collect();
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
    let OperatorOrderView { order, payments, transfers, disputes, payment_error, .. } = order;
    print("")?;
    let facts = [
        ("sale_id", cell(&order.sale_id)),
        ("sku", cell(&order.sku)),
        ("source", cell(&order.source)),
        ("pay_by", cell(&order.pay_by)),
        ("reason", cell(&order.reason)),
        ("metadata", cell(&order.metadata)),
    ];
    let show = |amount| money::display(amount, &order.currency);
    let unless_zero = |amount| (amount > 0).then(|| show(amount));
    let more = [
        (
            "item",
            Some(cell(&format!("{} {}", order.item_name, order.variant_name).trim()))
                .filter(|_| !order.item_name.is_empty()),
        ),
        (
            "parcel",
            order
                .shipment
                .as_ref()
                .map(|it| cell(&format!("{} {}", it.carrier, it.tracking_number))),
        ),
        ("shipping", unless_zero(order.shipping_amount)),
        ("tax", unless_zero(order.tax_amount)),
        ("refunded", unless_zero(order.refunded_amount)),
        (
            "address",
            order.address.clone().map(|it| {
                cell(
                    &[it.name, it.line1, it.line2, it.postal_code, it.city, it.region, it.country]
                        .into_iter()
                        .flatten()
                        .collect::<Vec<_>>()
                        .join(", "),
                )
            }),
        ),
        ("phone", order.address.as_ref().and_then(|it| it.phone.as_ref()).map(cell)),
        ("answers", (!order.answers.is_empty()).then(|| cell(&order.answers))),
        ("details", order.needs_details.then(|| "not given yet".into())),
        ("payment_error", payment_error.as_ref().map(cell)),
    ];
    let refund = |it: &GrantedRefund| {
        ("refund", format!("{}, {} units, {}", show(it.amount), it.quantity, cell(&it.reason)))
    };
    let more = more
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .chain(order.refunds.iter().map(refund));
    print_table(
        &[],
        facts.into_iter().chain(more).map(|(name, value)| vec![name.to_owned(), value]),
    )?;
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
    let of_payment = |id: &str, amount| {
        let payment = payments.iter().find(|payment| payment.id == id);
        money::display(amount, payment.map_or(&order.currency, |payment| &payment.currency))
    };
    let refunds = transfers.iter().map(|it| {
        vec![
            "refund".into(),
            of_payment(&it.payment_id, it.amount),
            cell(&it.state),
            cell(&it.error),
        ]
    });
    let disputes = disputes.iter().map(|it| {
        vec!["dispute".into(), of_payment(&it.payment_id, it.amount), cell(&it.state), "-".into()]
    });
    let returns: Vec<_> = refunds.chain(disputes).collect();
    if !returns.is_empty() {
        print("")?;
        print_table(&["going back", "amount", "state", "error"], returns)?;
    }
    print("")?;
    let row = |each: &HistoryView| {
        vec![cell(&each.at), cell(&each.action), cell(&each.status), cell(&each.actor)]
    };
    print_table(&["at", "action", "status", "actor"], history.iter().map(row))
}
