//! Creating sales.

use seckill_domain::{self as domain, Refusal, Rules, SaleItem, Terms, Variant, Visibility};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    checkout::CheckoutView,
    event::EventView,
    event::PresaleView,
    item::NewItem,
    rehearsal::RehearsalView,
    rules::{ChallengeRule, CodesView, DescriptionFormat, EligibilityView, KindView, RoomView},
    sale::{SaleView, VisibilityView},
    scalars::{Id, Time},
};

const DEFAULT_PAY_WITHIN_SECS: i64 = 900;

/// Give either `item_id` or `item`, and either `price` and `stock` or `variants`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSale {
    pub item_id: Option<Id>,
    /// Created with the sale.
    pub item: Option<NewItem>,
    /// ISO 4217.
    #[schema(example = "USD")]
    pub currency: String,
    pub starts_at: Time,
    pub ends_at: Time,
    pub price: Option<i64>,
    pub stock: Option<i64>,
    pub list_price: Option<i64>,
    pub sku: Option<String>,
    pub variants: Option<Vec<NewVariant>>,
    #[schema(default = 1)]
    pub max_quantity: Option<i64>,
    #[schema(default = 900)]
    pub pay_within_secs: Option<i64>,
    pub visibility: Option<VisibilityView>,
    /// An IANA name, for the times in mails.
    #[schema(default = "UTC")]
    pub time_zone: Option<String>,
    /// In a rehearsal without a `mail_receiver`, the default is false.
    #[schema(default = true)]
    pub send_mail: Option<bool>,
    /// Unique. The same request sent again gives the same sale.
    pub reference: Option<String>,
    pub kind: Option<KindView>,
    /// Of a raffle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub randomness: Option<crate::Randomness>,
    /// The sum in a red packet, whose `stock` is the number of shares. It needs no `price`.
    pub packet_total: Option<i64>,
    /// With `uploaded`, each code that is uploaded adds a unit, so there is no `stock`.
    pub codes: Option<CodesView>,
    pub challenge: Option<ChallengeRule>,
    pub waiting_room: Option<RoomView>,
    /// By default, only a raffle has one.
    pub waiting_list: Option<bool>,
    pub eligibility: Option<EligibilityView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<CheckoutView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rehearsal: Option<RehearsalView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub campaign_id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub presale: Option<PresaleView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<EventView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description_format: Option<DescriptionFormat>,
    /// The seller's word for the variants, such as "Size".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant_label: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewVariant {
    /// It may be empty if its item has no other variant in the sale.
    #[serde(default)]
    pub name: String,
    pub price: i64,
    pub stock: i64,
    pub list_price: Option<i64>,
    pub sku: Option<String>,
    /// In a drop of several products. By default, the sale's item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_id: Option<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    #[schema(max_items = 1000)]
    pub sales: Vec<NewSale>,
    /// Check them and show them, and keep nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Change a sale that has the same `reference` or, without one, the same item's name and start. Its rules stay as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub update: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub items: Vec<SaleView>,
    /// How many of them are new, have changed, or are the same as before.
    #[serde(default)]
    pub new: usize,
    #[serde(default)]
    pub changed: usize,
    #[serde(default)]
    pub same: usize,
    #[serde(default)]
    pub changes: Vec<ImportChange>,
    /// For a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub understood: Option<crate::UnderstoodView>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ImportChange {
    /// The sale's place in `items`, from 0.
    pub index: usize,
    /// Its name, or empty.
    pub variant: String,
    pub field: String,
    /// For people to read.
    pub from: String,
    pub to: String,
}

impl TryFrom<NewSale> for domain::NewSale {
    type Error = Refusal;

    fn try_from(new: NewSale) -> Result<Self, Refusal> {
        let item = match (new.item_id, new.item) {
            (Some(id), None) => SaleItem::Existing(id.into()),
            (None, Some(item)) => SaleItem::New(item.into()),
            _ => return Err(Refusal::invalid("item_id: give either it or item")),
        };
        let kind = new.kind.unwrap_or_default();
        let is_lone = new.variants.is_none();
        let price = new.price.or((is_lone && kind == KindView::RedPacket).then_some(0));
        let stock = new.stock.or((is_lone && new.codes == Some(CodesView::Uploaded)).then_some(0));
        let rules = Rules {
            kind: kind.into(),
            packet_total: new.packet_total.unwrap_or(0),
            codes: new.codes.map(Into::into),
            challenge_work: new.challenge.map_or(0, ChallengeRule::work),
            has_captcha: new.challenge.is_some_and(ChallengeRule::is_image),
            draws_from_beacon: new.randomness == Some(crate::Randomness::Drand),
            waiting_room: new.waiting_room.map(Into::into),
            waiting_list: new.waiting_list.unwrap_or(kind == KindView::Raffle),
            eligibility: new.eligibility.map(Into::into),
            checkout: new.checkout.map(Into::into),
            presale: new.presale.map(Into::into),
            event: new.event.map(Into::into),
            has_markdown: new.description_format == Some(DescriptionFormat::Markdown),
            variant_label: new.variant_label.unwrap_or_default(),
            ..Rules::default()
        };
        let variants = match (new.variants, price, stock, new.list_price, new.sku) {
            (Some(variants), None, None, None, None) => variants,
            (None, Some(price), Some(stock), list_price, sku) => {
                vec![NewVariant {
                    name: String::new(),
                    price,
                    stock,
                    list_price,
                    sku,
                    item_id: None,
                }]
            }
            (Some(_), ..) => {
                return Err(Refusal::invalid(
                    "variants: price, stock, list_price and sku belong inside each variant",
                ));
            }
            (None, None, ..) => {
                return Err(Refusal::invalid("price: give both price and stock, or variants"));
            }
            (None, ..) => {
                return Err(Refusal::invalid("stock: give both price and stock, or variants"));
            }
        };
        let variants = variants.into_iter().map(Variant::from);
        let mails_by_default =
            new.rehearsal.as_ref().is_none_or(|test| test.mail_receiver.is_some());
        let terms = Terms {
            currency: new.currency,
            starts_at_ms: new.starts_at.0,
            ends_at_ms: new.ends_at.0,
            max_quantity: new.max_quantity.unwrap_or(1),
            pay_within_secs: new.pay_within_secs.unwrap_or(DEFAULT_PAY_WITHIN_SECS),
            visibility: new.visibility.map_or(Visibility::Public, Into::into),
            time_zone: new.time_zone.unwrap_or_else(|| "UTC".into()),
            send_mail: new.send_mail.unwrap_or(mails_by_default),
            reference: new.reference,
            rehearsal: new.rehearsal.map(Into::into),
            campaign_id: new.campaign_id.map(Into::into),
            rules,
        };
        Ok(Self { item, terms, variants: variants.collect() })
    }
}

impl From<NewVariant> for Variant {
    fn from(NewVariant { name, price, stock, list_price, sku, item_id }: NewVariant) -> Self {
        Self {
            name,
            price,
            stock,
            list_price,
            sku,
            item_id: item_id.map(Into::into),
            ..Self::default()
        }
    }
}

/// The copy is a draft with the same terms, stock and length. It has none of the sale's lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Duplicate {
    /// By default, a week after the sale's start or after now, whichever is later. A presale and an event move with it.
    pub starts_at: Option<Time>,
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(mut sale: Value) -> Result<domain::NewSale, Refusal> {
        sale["currency"] = json!("USD");
        (sale["starts_at"], sale["ends_at"]) = (json!(Time(1_000)), json!(Time(2_000)));
        serde_json::from_value::<NewSale>(sale).unwrap().try_into()
    }

    #[test]
    fn a_sale_that_can_be_read_in_two_ways_or_in_none_is_refused_by_its_field() {
        for (sale, field) in [
            (json!({ "price": 1, "stock": 1 }), "item_id:"),
            (json!({ "item_id": "1", "item": { "name": "Cap" } }), "item_id:"),
            (json!({ "item_id": "1", "variants": [], "sku": "A" }), "variants:"),
            (json!({ "item_id": "1", "stock": 1 }), "price:"),
            (json!({ "item_id": "1", "price": 1 }), "stock:"),
        ] {
            assert!(read(sale).unwrap_err().to_string().starts_with(field), "{field}");
        }
    }

    #[test]
    fn defaults_depend_on_the_kind_of_sale() {
        let plain = read(json!({ "item_id": "1", "price": 5, "stock": 2 })).unwrap().terms;
        assert!(plain.rules.is_plain() && plain.send_mail);
        assert_eq!((plain.max_quantity, plain.pay_within_secs), (1, 900));

        let test = json!({ "item_id": "1", "price": 5, "stock": 2, "rehearsal": {} });
        assert!(!read(test).unwrap().terms.send_mail);

        let raffle = read(json!({ "item_id": "1", "price": 5, "stock": 2, "kind": "raffle" }));
        assert!(raffle.unwrap().terms.rules.waiting_list);
        let packet = read(json!({ "item_id": "1", "stock": 2, "kind": "red_packet" }));
        assert_eq!(packet.unwrap().variants[0].price, 0);
        let coded = read(json!({ "item_id": "1", "price": 5, "codes": "uploaded" }));
        assert_eq!(coded.unwrap().variants[0].stock, 0);
    }
}
