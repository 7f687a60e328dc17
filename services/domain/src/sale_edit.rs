//! What operators ask of the catalog. In an edit, what is `None` stays as it is.

use crate::{
    checkout::CheckoutTerms,
    ids::{CampaignId, ItemId, VariantId},
    rules::{CallOff, Eligibility, EventDetails, Presale, WaitingRoom},
    sale::{Item, Sale, Terms, Variant, Visibility},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewSale {
    pub item: SaleItem,
    pub terms: Terms,
    /// Ids and counts other than `stock` are ignored. A lone variant needs no name.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaleItem {
    Existing(ItemId),
    /// Created with the sale.
    New(Item),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ItemEdit {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Empty removes it.
    pub image_url: Option<String>,
    pub photos: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaleChange {
    Edit(Box<SaleEdit>),
    /// `stock` is the new total.
    SetStock {
        variant_id: Option<VariantId>,
        stock: i64,
    },
    SetPaused(bool),
    EndNow,
    /// Pauses a sale whose changes the database has lost, unless its version is above this.
    Halt {
        seen_version: i64,
    },
    /// Its id is ignored.
    AddVariant(Box<Variant>),
    /// Its time is ignored.
    CallOff(CallOff),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SaleEdit {
    pub starts_at_ms: Option<i64>,
    pub ends_at_ms: Option<i64>,
    pub max_quantity: Option<i64>,
    pub pay_within_secs: Option<i64>,
    pub visibility: Option<Visibility>,
    pub time_zone: Option<String>,
    pub send_mail: Option<bool>,
    pub variants: Vec<VariantEdit>,
    pub rules: Option<RulesEdit>,
    /// 0 takes the sale out of its campaign.
    pub campaign_id: Option<CampaignId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantEdit {
    /// May be `None` if the sale has one variant.
    pub id: Option<VariantId>,
    pub name: Option<String>,
    /// Empty removes it.
    pub sku: Option<String>,
    pub price: Option<i64>,
    /// `Some(None)` removes it.
    pub list_price: Option<Option<i64>>,
    pub on_sale: Option<bool>,
}

/// A default value switches a rule off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RulesEdit {
    pub challenge_work: Option<i64>,
    pub has_captcha: Option<bool>,
    pub waiting_room: Option<WaitingRoom>,
    pub waiting_list: Option<bool>,
    pub eligibility: Option<Eligibility>,
    pub checkout: Option<CheckoutTerms>,
    pub presale: Option<Presale>,
    pub event: Option<EventDetails>,
    pub has_markdown: Option<bool>,
    pub variant_label: Option<String>,
}

impl NewSale {
    /// A draft with the variants that are on sale. All its times move with its start.
    pub fn copy_of(sale: &Sale, starts_at_ms: i64) -> Self {
        const LEAST_LENGTH_MS: i64 = 60_000;
        let mut terms = Terms {
            starts_at_ms,
            visibility: Visibility::Draft,
            reference: None,
            ..sale.terms.clone()
        };
        let shift = |at_ms: &mut i64| {
            *at_ms = at_ms.saturating_add(starts_at_ms.saturating_sub(sale.terms.starts_at_ms))
        };
        shift(&mut terms.ends_at_ms);
        terms.ends_at_ms = terms.ends_at_ms.max(starts_at_ms.saturating_add(LEAST_LENGTH_MS));
        let rules = &mut terms.rules;
        rules.presale.iter_mut().for_each(|presale| shift(&mut presale.starts_at_ms));
        rules
            .event
            .iter_mut()
            .flat_map(|event| event.ends_at_ms.iter_mut().chain([&mut event.starts_at_ms]))
            .for_each(shift);
        rules.call_off = None;
        let off_sale = std::mem::take(&mut rules.off_sale);
        let copy = |variant: &Variant| Variant {
            stock: if rules.has_uploaded_codes() { 0 } else { variant.stock },
            ..variant.clone()
        };
        let variants = sale
            .variants
            .iter()
            .filter(|variant| !off_sale.contains(&variant.id))
            .map(copy)
            .collect();
        Self { item: SaleItem::Existing(sale.item.id), terms, variants }
    }
}
