use seckill_domain::{self as domain, ItemId, SaleChange, SaleItem, VariantId};

use super::malformed::{Malformed, into_all, required};
use crate::generated::{self as proto, change_sale_request::Kind, new_sale::Of};

impl From<domain::NewSale> for proto::NewSale {
    fn from(new: domain::NewSale) -> Self {
        Self {
            of: Some(match new.item {
                SaleItem::Existing(id) => Of::ItemId(id.0),
                SaleItem::New(item) => Of::Item(item.into()),
            }),
            terms: Some(new.terms.into()),
            variants: into_all(new.variants),
        }
    }
}

impl TryFrom<proto::NewSale> for domain::NewSale {
    type Error = Malformed;

    fn try_from(new: proto::NewSale) -> Result<Self, Malformed> {
        Ok(Self {
            item: match new.of.ok_or(Malformed("item_id"))? {
                Of::ItemId(id) => SaleItem::Existing(ItemId(id)),
                Of::Item(item) => SaleItem::New(item.into()),
            },
            terms: required("terms", new.terms)?,
            variants: into_all(new.variants),
        })
    }
}

impl From<SaleChange> for Kind {
    fn from(change: SaleChange) -> Self {
        match change {
            SaleChange::Edit(edit) => Self::Edit((*edit).into()),
            SaleChange::SetStock { variant_id, stock } => {
                Self::SetStock(proto::SetStock { variant_id: variant_id.map(Into::into), stock })
            }
            SaleChange::SetPaused(paused) => Self::SetPaused(paused),
            SaleChange::AddVariant(variant) => Self::AddVariant((*variant).into()),
            SaleChange::CallOff(call_off) => Self::CallOff(call_off.into()),
            SaleChange::EndNow => Self::EndNow(proto::EndNow {}),
            SaleChange::Halt { seen_version } => Self::Halt(proto::Halt { seen_version }),
        }
    }
}

impl TryFrom<Kind> for SaleChange {
    type Error = Malformed;

    fn try_from(kind: Kind) -> Result<Self, Malformed> {
        Ok(match kind {
            Kind::Edit(edit) => Self::Edit(Box::new(edit.try_into()?)),
            Kind::SetStock(proto::SetStock { variant_id, stock }) => {
                Self::SetStock { variant_id: variant_id.map(VariantId), stock }
            }
            Kind::SetPaused(paused) => Self::SetPaused(paused),
            Kind::AddVariant(variant) => Self::AddVariant(Box::new(variant.into())),
            Kind::CallOff(call_off) => Self::CallOff(call_off.into()),
            Kind::EndNow(_) => Self::EndNow,
            Kind::Halt(proto::Halt { seen_version }) => Self::Halt { seen_version },
        })
    }
}

impl From<domain::SaleEdit> for proto::SaleEdit {
    fn from(edit: domain::SaleEdit) -> Self {
        Self {
            starts_at_ms: edit.starts_at_ms,
            ends_at_ms: edit.ends_at_ms,
            max_quantity: edit.max_quantity,
            pay_within_secs: edit.pay_within_secs,
            visibility: edit.visibility.map(|each| proto::Visibility::from(each).into()),
            time_zone: edit.time_zone,
            send_mail: edit.send_mail,
            variants: into_all(edit.variants),
            rules: edit.rules.map(Into::into),
            campaign_id: edit.campaign_id.map(Into::into),
        }
    }
}

impl TryFrom<proto::SaleEdit> for domain::SaleEdit {
    type Error = Malformed;

    fn try_from(edit: proto::SaleEdit) -> Result<Self, Malformed> {
        Ok(Self {
            visibility: edit.visibility.map(|_| edit.visibility().try_into()).transpose()?,
            starts_at_ms: edit.starts_at_ms,
            ends_at_ms: edit.ends_at_ms,
            max_quantity: edit.max_quantity,
            pay_within_secs: edit.pay_within_secs,
            time_zone: edit.time_zone,
            send_mail: edit.send_mail,
            variants: into_all(edit.variants),
            rules: edit.rules.map(Into::into),
            campaign_id: edit.campaign_id.map(Into::into),
        })
    }
}

impl From<domain::VariantEdit> for proto::VariantEdit {
    fn from(edit: domain::VariantEdit) -> Self {
        Self {
            id: edit.id.map(Into::into),
            name: edit.name,
            sku: edit.sku,
            on_sale: edit.on_sale,
            price: edit.price,
            list_price: edit.list_price.flatten(),
            clear_list_price: edit.list_price == Some(None),
        }
    }
}

impl From<proto::VariantEdit> for domain::VariantEdit {
    fn from(edit: proto::VariantEdit) -> Self {
        Self {
            id: edit.id.map(VariantId),
            name: edit.name,
            sku: edit.sku,
            on_sale: edit.on_sale,
            price: edit.price,
            list_price: if edit.clear_list_price { Some(None) } else { edit.list_price.map(Some) },
        }
    }
}
