//! Compares a sale's totals: its stock rows, its order rows and its gate.

use seckill_api::{Audit, CodeTotals, PacketTotals, PaymentTotals};
use seckill_domain::{Rules, Terms};
use seckill_proto::{Books, Money, VariantBooks};

use crate::backends::gate::{GateId, GateStatus, Phase};

pub fn compare(books: &Books, gate: &GateStatus, id: &GateId, terms: &Terms) -> Audit {
    let rules = &terms.rules;
    let is_level = gate.phase == Phase::Open && gate.position.cursor == books.log_head;
    let at_rest = is_level && gate.pending == 0;
    let mut problems = Vec::new();

    for variant in &books.variants {
        let VariantBooks { variant_id, stock, available, held_on_record, held, sold } = *variant;
        let mut report =
            |problem: String| problems.push(format!("variant {variant_id}: {problem}"));
        if held + sold > stock {
            report(format!("oversold: {} units are in live orders, of {stock}", held + sold));
        }
        if stock != available + held + sold {
            report(format!(
                "stock {stock} is not available {available} + held {held} + sold {sold}"
            ));
        }
        if held_on_record != held {
            report(format!(
                "the stock row has {held_on_record} units held, the orders have {held}"
            ));
        }
        // Pending reservations can only make the counter lower.
        let counter = id.variant_ids.iter().zip(&gate.counters).find(|(id, _)| **id == variant_id);
        if let Some((_, &counter)) = counter
            && ((is_level && counter > available) || (at_rest && counter < available))
        {
            report(format!("the gate has {counter} units on sale, the stock row {available}"));
        }
    }
    if books.live_buyers != books.live_orders {
        problems
            .push(format!("{} live orders have {} buyers", books.live_orders, books.live_buyers));
    }
    if books.log_records != books.log_head {
        problems
            .push(format!("the log has {} of its {} records", books.log_records, books.log_head));
    }
    if at_rest && gate.holders != books.live_orders {
        problems.push(format!(
            "the gate has {} holders for {} live orders",
            gate.holders, books.live_orders
        ));
    }
    if gate.phase == Phase::Halted {
        problems
            .push("the gate is halted: it had seen commits that the database no longer has".into());
    }

    problems.extend(money_problems(books, &terms.currency));
    problems.extend(rule_problems(books, rules));

    let total = |figure: fn(&VariantBooks) -> i64| books.variants.iter().map(figure).sum();
    Audit {
        sale_id: id.sale_id.to_string(),
        stock: total(|variant| variant.stock),
        available: total(|variant| variant.available),
        held: total(|variant| variant.held),
        sold: total(|variant| variant.sold),
        queued: gate.pending,
        gate_remaining: gate
            .counters
            .iter()
            .fold(0, |sum, counter| (*counter).max(0).saturating_add(sum)),
        revenue: books.revenue,
        payments: books
            .payments
            .iter()
            .cloned()
            .map(|Money { currency, applied, refund_due, refunded }| PaymentTotals {
                currency,
                applied,
                refund_due,
                refunded,
            })
            .collect(),
        codes: rules
            .has_codes()
            .then_some(CodeTotals { issued: books.issued_codes, redeemed: books.redeemed_codes }),
        packet: rules.is_red_packet().then_some(PacketTotals {
            claimed: books.claimed,
            unclaimed: rules.packet_total - books.claimed,
        }),
        at_rest,
        consistent: problems.is_empty(),
        problems,
    }
}

fn unmet(checks: impl IntoIterator<Item = (bool, String)>) -> Vec<String> {
    checks.into_iter().filter(|(holds, _)| !holds).map(|(_, problem)| problem).collect()
}

/// A stray payment in another currency is in no order's figures.
fn money_problems(books: &Books, currency: &str) -> Vec<String> {
    let own = books.payments.iter().find(|money| money.currency == currency);
    let (applied, owed) = own.map_or((0, 0), |money| (money.applied, money.refund_due));
    let checks = [
        (
            applied == books.revenue,
            format!("paid orders cost {}, and payments of {applied} are applied", books.revenue),
        ),
        (
            owed == books.refund_due,
            format!("the orders have {} owed back, the payments {owed}", books.refund_due),
        ),
        (
            books.mispaid_orders == 0,
            format!("{} orders do not match their applied payment", books.mispaid_orders),
        ),
    ];
    unmet(checks)
}

fn rule_problems(books: &Books, rules: &Rules) -> Vec<String> {
    let Books { claimed, claimed_on_record, open_entries, open_entries_on_record, .. } = *books;
    let checks = [
        (
            claimed == claimed_on_record && claimed <= rules.packet_total,
            format!(
                "the orders have shares of {claimed}, the sale's row of {claimed_on_record}, out of {}",
                rules.packet_total
            ),
        ),
        (
            open_entries == open_entries_on_record,
            format!(
                "{open_entries} entries are open, and the sale's row has {open_entries_on_record}"
            ),
        ),
        (
            !rules.has_codes() || books.issued_codes == books.paid_units,
            format!(
                "{} units were paid for, and have {} codes",
                books.paid_units, books.issued_codes
            ),
        ),
    ];
    unmet(checks)
}
