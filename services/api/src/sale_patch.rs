//! Editing a sale.

use seckill_domain::{RulesEdit, SaleChange, SaleEdit, VariantEdit};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    checkout::CheckoutView,
    event::EventView,
    event::PresaleView,
    patch::nullable,
    rules::{ChallengeRule, DescriptionFormat, EligibilityView, RoomView},
    sale::VisibilityView,
    scalars::{Id, Time},
};

/// `price`, `list_price` and `sku` are for a sale with one variant. The stock has its own route.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SalePatch {
    pub starts_at: Option<Time>,
    pub ends_at: Option<Time>,
    pub max_quantity: Option<i64>,
    /// For orders from now on.
    pub pay_within_secs: Option<i64>,
    pub visibility: Option<VisibilityView>,
    pub time_zone: Option<String>,
    pub send_mail: Option<bool>,
    pub price: Option<i64>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub list_price: Option<Option<i64>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub sku: Option<Option<String>>,
    #[serde(default)]
    pub variants: Vec<VariantPatch>,
    /// This and the next three are replaced whole, and null switches them off.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Option<ChallengeRule>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub waiting_room: Option<Option<RoomView>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub eligibility: Option<Option<EligibilityView>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub checkout: Option<Option<CheckoutView>>,
    pub waiting_list: Option<bool>,
    /// This and the next two are replaced whole too.
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub presale: Option<Option<PresaleView>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub event: Option<Option<EventView>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub campaign_id: Option<Option<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description_format: Option<DescriptionFormat>,
    /// The seller's word for the variants, such as "Size". Empty removes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant_label: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct VariantPatch {
    pub id: Option<Id>,
    pub name: Option<String>,
    pub price: Option<i64>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub list_price: Option<Option<i64>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub sku: Option<Option<String>>,
    /// False takes it off sale. Its orders and its stock stay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_sale: Option<bool>,
}

impl From<SalePatch> for SaleEdit {
    fn from(patch: SalePatch) -> Self {
        let lone = VariantPatch {
            id: None,
            name: None,
            price: patch.price,
            list_price: patch.list_price,
            sku: patch.sku,
            on_sale: None,
        };
        let variants = patch.variants.into_iter().chain([lone]).map(|variant| VariantEdit {
            id: variant.id.map(Into::into),
            name: variant.name,
            sku: variant.sku.map(Option::unwrap_or_default),
            price: variant.price,
            list_price: variant.list_price,
            on_sale: variant.on_sale,
        });
        Self {
            starts_at_ms: patch.starts_at.map(|time| time.0),
            ends_at_ms: patch.ends_at.map(|time| time.0),
            max_quantity: patch.max_quantity,
            pay_within_secs: patch.pay_within_secs,
            visibility: patch.visibility.map(Into::into),
            time_zone: patch.time_zone,
            send_mail: patch.send_mail,
            campaign_id: patch.campaign_id.map(|id| id.map(Into::into).unwrap_or_default()),
            rules: Some(RulesEdit {
                challenge_work: patch.challenge.map(|rule| rule.map_or(0, ChallengeRule::work)),
                has_captcha: patch.challenge.map(|rule| rule.is_some_and(ChallengeRule::is_image)),
                waiting_room: patch
                    .waiting_room
                    .map(|room| room.map(Into::into).unwrap_or_default()),
                waiting_list: patch.waiting_list,
                eligibility: patch.eligibility.map(|rules| rules.unwrap_or_default().into()),
                checkout: patch.checkout.map(|terms| terms.unwrap_or_default().into()),
                presale: patch.presale.map(|it| it.map(Into::into).unwrap_or_default()),
                event: patch.event.map(|it| it.map(Into::into).unwrap_or_default()),
                has_markdown: patch
                    .description_format
                    .map(|format| format == DescriptionFormat::Markdown),
                variant_label: patch.variant_label,
            }),
            variants: variants.filter(|edit| *edit != VariantEdit::default()).collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStock {
    /// The new total, held and sold units included.
    pub stock: i64,
    /// May be left out if the sale has one variant.
    pub variant_id: Option<Id>,
}

impl From<NewStock> for SaleChange {
    fn from(NewStock { stock, variant_id }: NewStock) -> Self {
        Self::SetStock { variant_id: variant_id.map(Into::into), stock }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    /// As a command sends it and the gateway reads it.
    fn sent(patch: SalePatch) -> SaleEdit {
        from_value::<SalePatch>(json!(patch)).unwrap().into()
    }

    #[test]
    fn null_removes_a_value_and_a_field_that_is_left_out_stays() {
        let untouched = SaleEdit { rules: Some(RulesEdit::default()), ..SaleEdit::default() };
        assert_eq!(sent(SalePatch::default()), untouched);

        let edit = sent(SalePatch {
            list_price: Some(None),
            challenge: Some(None),
            ..SalePatch::default()
        });
        assert_eq!(edit.variants, [VariantEdit { list_price: Some(None), ..Default::default() }]);
        assert_eq!(edit.rules.unwrap().challenge_work, Some(0));
    }
}
