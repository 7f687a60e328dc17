//! An amount that a provider would refuse is refused to the seller, and not later to a buyer.

use std::collections::BTreeSet;

use seckill_domain::{
    Change, CheckoutTerms, Money, Refusal, Sale, SaleEdit, Terms, Variant, limits::MAX_QUANTITY,
    money, tax::total_and_tax,
};

use crate::app::{checkout::Checkout, state::App};

pub fn check_sale(app: &App, terms: &Terms, variants: &[Variant]) -> Result<(), Refusal> {
    let currency = terms.currency.to_ascii_uppercase();
    let all = &app.payments.providers;
    if all.is_empty() || terms.rehearsal.is_some() || money::decimals(&currency).is_none() {
        return Ok(());
    }
    let takers: Vec<_> = all.iter().filter(|provider| provider.takes(&currency)).collect();
    let is_payable =
        !takers.is_empty() || !matches!(app.checkout, Checkout::ByHand { instructions: None });
    let checkout = terms.rules.checkout.clone().unwrap_or_default();
    let prices: BTreeSet<i64> = variants.iter().map(|variant| variant.price).collect();
    for price in prices {
        for amount in totals(price, terms.max_quantity, &checkout) {
            if !is_payable {
                return Err(Refusal::invalid(format!(
                    "currency: no payment provider that is set up takes {currency}"
                )));
            }
            let total = Money::new(amount, &currency);
            takers.iter().try_for_each(|provider| provider.check_charge(&total)).map_err(
                |why| {
                    let total = seckill_text::money::display(amount, &currency);
                    Refusal::invalid(format!("price: an order could cost {total}, and {why}"))
                },
            )?;
        }
    }
    Ok(())
}

/// What an order can come to, for each rate: with one unit, the next few, and the most.
fn totals(price: i64, max_quantity: i64, checkout: &CheckoutTerms) -> BTreeSet<i64> {
    let most = max_quantity.clamp(1, MAX_QUANTITY);
    let mut rates: BTreeSet<i64> = checkout.shipping.iter().map(|rate| rate.price).collect();
    rates.extend(rates.is_empty().then_some(0));
    let priced = (1..=most.min(20)).chain([most]).flat_map(|units| {
        rates.iter().map(move |shipping| price.saturating_mul(units).saturating_add(*shipping))
    });
    priced
        .filter(|amount| *amount > 0)
        .map(|amount| total_and_tax(amount, checkout.tax).0)
        .collect()
}

/// Only an edit of what makes an amount is checked, so that an older sale can still be moved or hidden.
pub fn check_edit(app: &App, sale: &Sale, edit: &SaleEdit) -> Result<(), Refusal> {
    let (mut terms, mut variants) = (sale.terms.clone(), sale.variants.clone());
    terms.max_quantity = edit.max_quantity.unwrap_or(terms.max_quantity);
    terms.rules.checkout =
        edit.rules.as_ref().and_then(|rules| rules.checkout.clone()).or(terms.rules.checkout);
    for variant in &mut variants {
        let mut edits =
            edit.variants.iter().rev().filter(|it| it.id.is_none_or(|id| id == variant.id));
        variant.price = edits.find_map(|it| it.price).unwrap_or(variant.price);
    }
    if terms == sale.terms && variants == sale.variants {
        return Ok(());
    }
    check_sale(app, &terms, &variants)
}

pub fn check_refund(app: &App, currency: &str, change: &Change) -> Result<(), Refusal> {
    let Change::GrantRefund(request) = change else { return Ok(()) };
    let money = Money::new(request.amount.unwrap_or(0), currency);
    let mut takers = app.payments.providers.iter().filter(|provider| provider.takes(currency));
    takers
        .try_for_each(|provider| provider.check_refund(&money))
        .map_err(|why| Refusal::invalid(format!("amount: {why}")))
}
