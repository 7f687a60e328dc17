use seckill_proto::{Item, Visibility};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Id, Time,
    rules::{RaffleView, RulesView},
};
use crate::desk::{Desk, Offer, SaleState};

#[derive(Serialize, ToSchema)]
#[schema(as = Item)]
pub struct ItemView {
    id: Id,
    name: String,
    description: String,
    image_url: Option<String>,
}

impl From<Item> for ItemView {
    fn from(Item { id, name, description, image_url }: Item) -> Self {
        Self { id: Id(id), name, description, image_url }
    }
}

/// `unlisted` is found by its id only, and `draft` by operators only.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Visibility)]
pub enum VisibilityView {
    Public,
    Unlisted,
    Draft,
}

impl From<VisibilityView> for Visibility {
    fn from(view: VisibilityView) -> Self {
        match view {
            VisibilityView::Public => Self::Public,
            VisibilityView::Unlisted => Self::Unlisted,
            VisibilityView::Draft => Self::Draft,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Variant)]
pub struct VariantView {
    id: Id,
    /// Empty in a sale that was made without variants.
    name: String,
    sku: Option<String>,
    price: i64,
    list_price: Option<i64>,
    stock: i64,
    remaining: i64,
}

/// The counts are sums over the variants, and may lag by a second.
#[derive(Serialize, ToSchema)]
#[schema(as = Sale)]
pub struct SaleView {
    id: Id,
    item: ItemView,
    variants: Vec<VariantView>,
    /// The lowest of the variants'.
    price: i64,
    currency: String,
    stock: i64,
    remaining: i64,
    /// Units in unpaid orders, which may yet come back.
    held: i64,
    max_quantity: i64,
    starts_at: Time,
    ends_at: Time,
    time_zone: String,
    pay_within_secs: i64,
    visibility: VisibilityView,
    state: SaleState,
    #[serde(flatten)]
    rules: RulesView,
    /// Entries that wait for the draw, or on the waiting list.
    entries: i64,
    raffle: Option<RaffleView>,
    /// For operators only: what is left in a red packet.
    #[serde(skip_serializing_if = "Option::is_none")]
    unclaimed: Option<i64>,
    /// For operators only: units in paid and fulfilled orders.
    #[serde(skip_serializing_if = "Option::is_none")]
    sold: Option<i64>,
    /// For operators only: when the last unit was first taken. Adding stock clears it.
    #[serde(skip_serializing_if = "Option::is_none")]
    sold_out_at: Option<Time>,
    /// For operators only: accepted purchases that wait for their commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    backlog: Option<i64>,
    /// For operators only. A sale that has ended can be paused too, so that its holds do not expire.
    #[serde(skip_serializing_if = "Option::is_none")]
    paused: Option<bool>,
    /// For operators only.
    #[serde(skip_serializing_if = "Option::is_none")]
    send_mail: Option<bool>,
    /// For operators only.
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
}

impl SaleView {
    pub fn for_buyers(offer: &Offer, state: SaleState) -> Self {
        let (sale, terms) = (&offer.sale, &offer.terms);
        let variants: Vec<VariantView> = offer
            .remaining()
            .map(|(variant, remaining)| VariantView {
                id: Id(variant.id),
                name: variant.name.clone(),
                sku: variant.sku.clone(),
                price: variant.price,
                list_price: variant.list_price,
                stock: variant.stock,
                remaining: remaining.min(variant.stock),
            })
            .collect();
        Self {
            id: Id(sale.id),
            item: sale.item.clone().unwrap_or_default().into(),
            price: variants.iter().map(|variant| variant.price).min().unwrap_or(0),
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
            visibility: match terms.visibility() {
                Visibility::Public => VisibilityView::Public,
                Visibility::Unlisted => VisibilityView::Unlisted,
                Visibility::Draft | Visibility::Unspecified => VisibilityView::Draft,
            },
            state,
            rules: (&offer.rules).into(),
            entries: sale.open_entries,
            raffle: sale.raffle.as_ref().map(Into::into),
            unclaimed: None,
            sold: None,
            sold_out_at: None,
            backlog: None,
            paused: None,
            send_mail: None,
            reference: None,
        }
    }

    pub fn live(desk: &Desk) -> Self {
        Self::for_operators(&desk.offer(), desk.backlog())
    }

    pub fn for_operators(offer: &Offer, backlog: i64) -> Self {
        Self {
            sold: Some(
                offer
                    .sale
                    .variants
                    .iter()
                    .map(|each| each.stock - each.available - each.held)
                    .sum(),
            ),
            sold_out_at: offer.sale.sold_out_at_ms.map(Time),
            unclaimed: offer
                .rules
                .is_red_packet()
                .then(|| offer.rules.packet_total - offer.sale.claimed),
            backlog: Some(backlog),
            paused: Some(offer.sale.paused),
            send_mail: Some(offer.terms.send_mail),
            reference: offer.terms.reference.clone(),
            ..Self::for_buyers(offer, offer.state(seckill_platform::clock::now_ms()))
        }
    }
}
