//! What operators ask of the catalog. In an edit, what is `None` stays as it is.

use crate::{
    checkout::CheckoutTerms,
    ids::{ItemId, VariantId},
    rules::{Eligibility, WaitingRoom},
    sale::{Item, Terms, Variant, Visibility},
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
}

/// A default value switches a rule off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RulesEdit {
    pub challenge_work: Option<i64>,
    pub waiting_room: Option<WaitingRoom>,
    pub waiting_list: Option<bool>,
    pub eligibility: Option<Eligibility>,
    pub checkout: Option<CheckoutTerms>,
}
