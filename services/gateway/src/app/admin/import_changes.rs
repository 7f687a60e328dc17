//! How an imported sale differs from the one that an earlier import made. What the import leaves out stays.

use seckill_api::{self as api, ImportChange};
use seckill_domain::{
    ItemEdit, NewSale, Refusal, Rules, RulesEdit, Sale, SaleEdit, SaleItem, Variant, VariantEdit,
    VariantId, require::require, validation,
};
use seckill_text::{money, time::to_local, values::remarks::quoted};

/// By its reference or, in an update, by its item and its start.
pub fn made_before<'a>(
    new: &NewSale,
    earlier: &'a [Sale],
    is_update: bool,
) -> Result<Option<&'a Sale>, Refusal> {
    let mut found = earlier.iter().filter(|sale| match (&new.terms.reference, &new.item) {
        (Some(_), _) => sale.terms.reference == new.terms.reference,
        _ if !is_update || sale.terms.starts_at_ms != new.terms.starts_at_ms => false,
        (None, SaleItem::New(item)) => sale.item.name == item.name,
        (None, SaleItem::Existing(id)) => sale.item.id == *id,
    });
    let first = found.next();
    require(found.next().is_none(), || {
        "several sales have this item and this start: remove all but one".into()
    })?;
    Ok(first)
}

#[derive(Default)]
pub struct Update {
    /// As it will be.
    pub after: Sale,
    pub item: ItemEdit,
    pub edit: SaleEdit,
    pub stocks: Vec<(VariantId, i64)>,
    pub added: Vec<Variant>,
    pub changes: Vec<ImportChange>,
}

struct Changes {
    index: usize,
    variant: String,
    all: Vec<ImportChange>,
}

impl Changes {
    fn note(&mut self, field: &str, from: String, to: String) {
        self.all.push(ImportChange {
            index: self.index,
            variant: self.variant.clone(),
            field: field.into(),
            from,
            to,
        });
    }

    /// Gives the value, if it is a new one.
    fn set<T: Clone + PartialEq>(
        &mut self,
        field: &str,
        place: &mut T,
        value: Option<T>,
        show: impl Fn(&T) -> String,
    ) -> Option<T> {
        let value = value.filter(|value| value != place)?;
        self.note(field, show(place), show(&value));
        place.clone_from(&value);
        Some(value)
    }
}

fn optional(text: &Option<String>) -> String {
    text.clone().unwrap_or_default()
}

impl Update {
    /// `given` tells which of `new`'s values are not mere defaults.
    pub fn between(
        sale: &Sale,
        given: &api::NewSale,
        new: NewSale,
        index: usize,
    ) -> Result<Self, Refusal> {
        let (NewSale { item, terms, variants }, currency) = (new, &sale.terms.currency);
        require(terms.currency.eq_ignore_ascii_case(currency), || {
            format!("currency: the sale is in {currency}, which cannot change")
        })?;
        let label = terms.rules.variant_label.clone();
        require(terms.rules == Rules { variant_label: label.clone(), ..Rules::default() }, || {
            "an update takes no rules: edit the sale for those".into()
        })?;
        validation::check_variants(&variants)?;
        let (mut update, mut changes) = (
            Self { after: sale.clone(), ..Self::default() },
            Changes { index, variant: String::new(), all: Vec::new() },
        );

        match item {
            SaleItem::Existing(id) => {
                require(id == sale.item.id, || "item_id: a sale's item cannot change".into())?
            }
            SaleItem::New(item) => {
                let old = &mut update.after.item;
                update.item = ItemEdit {
                    name: changes.set("name", &mut old.name, Some(item.name), String::clone),
                    description: changes.set(
                        "description",
                        &mut old.description,
                        Some(item.description).filter(|it| !it.is_empty()),
                        |it| quoted(it),
                    ),
                    photos: changes.set(
                        "photos",
                        &mut old.photos,
                        item.image_url.is_some().then_some(item.photos),
                        |it| it.join(" "),
                    ),
                    image_url: changes
                        .set("image_url", &mut old.image_url, item.image_url.map(Some), optional)
                        .flatten(),
                };
                validation::check_item(old).map_err(|refusal| refusal.within("item."))?;
            }
        }
        let (old, time) =
            (&mut update.after.terms, |ms: &i64| to_local(*ms, &sale.terms.time_zone));
        let label = changes.set(
            "variant_label",
            &mut old.rules.variant_label,
            Some(label).filter(|it| !it.is_empty()),
            String::clone,
        );
        update.edit = SaleEdit {
            starts_at_ms: changes.set(
                "starts_at",
                &mut old.starts_at_ms,
                Some(terms.starts_at_ms),
                time,
            ),
            ends_at_ms: changes.set("ends_at", &mut old.ends_at_ms, Some(terms.ends_at_ms), time),
            max_quantity: changes.set(
                "max_quantity",
                &mut old.max_quantity,
                given.max_quantity,
                i64::to_string,
            ),
            pay_within_secs: changes.set(
                "pay_within_secs",
                &mut old.pay_within_secs,
                given.pay_within_secs,
                i64::to_string,
            ),
            visibility: changes.set(
                "visibility",
                &mut old.visibility,
                given.visibility.map(Into::into),
                |it| it.name().into(),
            ),
            time_zone: changes.set(
                "time_zone",
                &mut old.time_zone,
                given.time_zone.clone(),
                String::clone,
            ),
            send_mail: changes.set(
                "send_mail",
                &mut old.send_mail,
                given.send_mail,
                bool::to_string,
            ),
            campaign_id: changes
                .set("campaign_id", &mut old.campaign_id, terms.campaign_id.map(Some), |id| {
                    optional(&id.map(|id| id.to_string()))
                })
                .flatten(),
            rules: label
                .map(|label| RulesEdit { variant_label: Some(label), ..RulesEdit::default() }),
            variants: Vec::new(),
        };
        for (at, variant) in variants.into_iter().enumerate() {
            update
                .take_variant(variant, &mut changes)
                .map_err(|refusal| refusal.within(&format!("variants[{at}].")))?;
        }
        validation::check_terms(&update.after.terms)?;
        validation::check_variants(&update.after.variants)?;
        validation::check_rules(&update.after.terms, &update.after.variants)?;
        Ok(Self { changes: changes.all, ..update })
    }

    /// A variant is known by its product and its name.
    fn take_variant(&mut self, mut new: Variant, changes: &mut Changes) -> Result<(), Refusal> {
        new.item_id.take_if(|id| *id == self.after.item.id);
        let found = self
            .after
            .variants
            .iter()
            .position(|old| (old.item_id, &old.name) == (new.item_id, &new.name));
        if found.is_none_or(|at| self.after.variants[at].stock != new.stock) {
            let rules = &self.after.terms.rules;
            require(!rules.has_uploaded_codes() && !rules.is_red_packet(), || {
                "stock: this sale's codes or its sum bound it, so change it in the sale".into()
            })?;
            validation::require_stock_unfrozen(&self.after)?;
        }
        let (currency, all) = (&self.after.terms.currency, &mut self.after.variants);
        let amount = |amount: &i64| money::display(*amount, currency);
        changes.variant.clone_from(&new.name);
        let Some(at) = found else {
            changes.note(
                "variant",
                String::new(),
                format!("{} at {}", new.stock, amount(&new.price)),
            );
            // It has no id until it is added.
            all.push(Variant { id: VariantId(i64::MAX), available: new.stock, ..new.clone() });
            self.added.push(new);
            return Ok(());
        };
        let old = &mut all[at];
        let edit = VariantEdit {
            sku: changes.set("sku", &mut old.sku, new.sku.map(Some), optional).flatten(),
            price: changes.set("price", &mut old.price, Some(new.price), amount),
            list_price: changes.set(
                "list_price",
                &mut old.list_price,
                new.list_price.map(Some),
                |it| optional(&it.as_ref().map(amount)),
            ),
            ..VariantEdit::default()
        };
        if edit != VariantEdit::default() {
            self.edit.variants.push(VariantEdit { id: Some(old.id), ..edit });
        }
        let taken = old.stock - old.available;
        require(new.stock >= taken, || {
            format!("stock: {taken} units are sold or held, and the stock includes them")
        })?;
        self.stocks.extend(
            changes
                .set("stock", &mut old.stock, Some(new.stock), i64::to_string)
                .map(|stock| (old.id, stock)),
        );
        old.available = old.stock - taken;
        Ok(())
    }
}
