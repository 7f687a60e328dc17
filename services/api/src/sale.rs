//! A sale, as buyers and operators see it.

use seckill_domain::{self as domain, SaleSnapshot, Visibility};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    item::ItemView,
    raffle::RaffleView,
    rehearsal::RehearsalView,
    rules::RulesView,
    scalars::{Id, Time},
};

/// `unlisted` is found by its id only, and `draft` by operators only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Visibility)]
pub enum VisibilityView {
    Public,
    Unlisted,
    Draft,
}

impl From<VisibilityView> for Visibility {
    fn from(value: VisibilityView) -> Self {
        match value {
            VisibilityView::Public => Self::Public,
            VisibilityView::Unlisted => Self::Unlisted,
            VisibilityView::Draft => Self::Draft,
        }
    }
}

impl From<Visibility> for VisibilityView {
    fn from(value: Visibility) -> Self {
        match value {
            Visibility::Public => Self::Public,
            Visibility::Unlisted => Self::Unlisted,
            Visibility::Draft => Self::Draft,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SaleState {
    Upcoming,
    Open,
    SoldOut,
    Paused,
    Ended,
}

/// By its times alone, so `open` includes a sale that is sold out or paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SalePeriod {
    Upcoming,
    Open,
    Ended,
}

/// `latest` is by start, latest first. `current` has the open sales first, then those to come, earliest
/// first, and then those that have ended. That order changes when a sale starts or ends, so page through it in one go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SaleOrder {
    #[default]
    Latest,
    Current,
}

impl From<domain::SaleState> for SaleState {
    fn from(value: domain::SaleState) -> Self {
        match value {
            domain::SaleState::Upcoming => Self::Upcoming,
            domain::SaleState::Open => Self::Open,
            domain::SaleState::SoldOut => Self::SoldOut,
            domain::SaleState::Paused => Self::Paused,
            domain::SaleState::Ended => Self::Ended,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Variant)]
pub struct VariantView {
    pub id: Id,
    /// Empty in a sale that was made without variants.
    pub name: String,
    pub sku: Option<String>,
    pub price: i64,
    pub list_price: Option<i64>,
    pub stock: i64,
    pub remaining: i64,
    /// The sale's item, or one of its `items`.
    #[serde(default)]
    pub item_id: Id,
    /// One that is off sale has nothing `remaining`.
    #[serde(default = "yes")]
    pub on_sale: bool,
    /// For operators only: units in paid and fulfilled orders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sold: Option<i64>,
    /// For operators only: when its last unit was first taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sold_out_at: Option<Time>,
}

fn yes() -> bool {
    true
}

/// The counts are sums over the variants, and may lag by a second.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Sale)]
pub struct SaleView {
    pub id: Id,
    pub item: ItemView,
    pub variants: Vec<VariantView>,
    /// The lowest of the variants'.
    pub price: i64,
    pub currency: String,
    pub stock: i64,
    pub remaining: i64,
    /// Units in unpaid orders, which may yet come back.
    pub held: i64,
    pub max_quantity: i64,
    pub starts_at: Time,
    pub ends_at: Time,
    pub time_zone: String,
    pub pay_within_secs: i64,
    pub visibility: VisibilityView,
    pub state: SaleState,
    #[serde(flatten)]
    pub rules: RulesView,
    /// Entries that wait for the draw, or on the waiting list.
    pub entries: i64,
    pub raffle: Option<RaffleView>,
    /// For operators only: what is left in a red packet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unclaimed: Option<i64>,
    /// For operators only: units in paid and fulfilled orders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sold: Option<i64>,
    /// For operators only: when the last unit was first taken. Adding stock clears it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sold_out_at: Option<Time>,
    /// For operators only: accepted purchases that wait for their commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backlog: Option<i64>,
    /// For operators only. A sale that has ended can be paused too, so that its holds do not expire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused: Option<bool>,
    /// For operators only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send_mail: Option<bool>,
    /// For operators only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// For operators only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rehearsal: Option<RehearsalView>,
    /// In a drop of several products: the other items that its variants name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ItemView>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign_id: Option<Id>,
}

impl SaleView {
    pub fn for_buyers(snapshot: &SaleSnapshot, now_ms: i64) -> Self {
        let (sale, terms) = (&snapshot.sale, snapshot.terms());
        let variants: Vec<VariantView> = snapshot
            .remaining()
            .map(|(variant, remaining)| VariantView {
                id: variant.id.into(),
                name: variant.name.clone(),
                sku: variant.sku.clone(),
                price: variant.price,
                list_price: variant.list_price,
                stock: variant.stock,
                remaining: remaining.min(variant.stock),
                item_id: variant.item_id.unwrap_or(sale.item.id).into(),
                on_sale: !terms.rules.off_sale.contains(&variant.id),
                sold: None,
                sold_out_at: None,
            })
            .collect();
        Self {
            id: sale.id.into(),
            item: sale.item.clone().into(),
            items: sale.items.iter().cloned().map(Into::into).collect(),
            campaign_id: terms.campaign_id.map(Into::into),
            price: variants
                .iter()
                .map(|variant| (!variant.on_sale, variant.price))
                .min()
                .map_or(0, |(_, price)| price),
            currency: terms.currency.clone(),
            stock: variants.iter().map(|variant| variant.stock).sum(),
            remaining: variants.iter().map(|variant| variant.remaining).sum(),
            held: sale.variants.iter().map(|variant| variant.held).sum(),
            variants,
            max_quantity: terms.max_quantity,
            starts_at: Time(terms.starts_at_ms),
            ends_at: Time(terms.ends_at_ms),
            time_zone: terms.time_zone.clone(),
            pay_within_secs: terms.pay_within_secs,
            visibility: terms.visibility.into(),
            state: snapshot.state(now_ms).into(),
            rules: snapshot.rules().into(),
            entries: sale.open_entries,
            raffle: sale.raffle.as_ref().map(|it| RaffleView::new(it, sale.terms.ends_at_ms)),
            unclaimed: None,
            sold: None,
            sold_out_at: None,
            backlog: None,
            paused: None,
            send_mail: None,
            reference: None,
            rehearsal: None,
        }
    }

    pub fn for_operators(snapshot: &SaleSnapshot, backlog: i64, now_ms: i64) -> Self {
        let (sale, rules) = (&snapshot.sale, snapshot.rules());
        let mut public = Self::for_buyers(snapshot, now_ms);
        for (view, variant) in public.variants.iter_mut().zip(&sale.variants) {
            (view.sold, view.sold_out_at) = (
                Some(variant.stock - variant.available - variant.held),
                variant.sold_out_at_ms.map(Time),
            );
        }
        let sold = public.variants.iter().filter_map(|variant| variant.sold);
        Self {
            sold: Some(sold.sum()),
            sold_out_at: sale.sold_out_at_ms.map(Time),
            unclaimed: rules.is_red_packet().then(|| rules.packet_total - sale.claimed),
            backlog: Some(backlog),
            paused: Some(sale.paused),
            send_mail: Some(sale.terms.send_mail),
            reference: sale.terms.reference.clone(),
            rehearsal: sale.terms.rehearsal.clone().map(Into::into),
            ..public
        }
    }
}
