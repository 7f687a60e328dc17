use seckill_domain::{self as domain, ItemId, SaleId, VariantId};

use super::malformed::{Malformed, into_all, required};
use crate::generated as proto;

impl From<domain::Item> for proto::Item {
    fn from(domain::Item { id, name, description, image_url }: domain::Item) -> Self {
        Self { id: id.0, name, description, image_url }
    }
}

impl From<proto::Item> for domain::Item {
    fn from(proto::Item { id, name, description, image_url }: proto::Item) -> Self {
        Self { id: ItemId(id), name, description, image_url }
    }
}

impl From<domain::Variant> for proto::Variant {
    fn from(variant: domain::Variant) -> Self {
        let domain::Variant { id, name, sku, price, list_price, stock, available, held } = variant;
        Self { id: id.0, name, sku, price, list_price, stock, available, held }
    }
}

impl From<proto::Variant> for domain::Variant {
    fn from(variant: proto::Variant) -> Self {
        let proto::Variant { id, name, sku, price, list_price, stock, available, held } = variant;
        Self { id: VariantId(id), name, sku, price, list_price, stock, available, held }
    }
}

impl From<domain::Rehearsal> for proto::Rehearsal {
    fn from(rehearsal: domain::Rehearsal) -> Self {
        let domain::Rehearsal { webhook_receiver, mail_receiver, real_webhooks } = rehearsal;
        Self { webhook_receiver, mail_receiver, real_webhooks }
    }
}

impl From<proto::Rehearsal> for domain::Rehearsal {
    fn from(rehearsal: proto::Rehearsal) -> Self {
        let proto::Rehearsal { webhook_receiver, mail_receiver, real_webhooks } = rehearsal;
        Self { webhook_receiver, mail_receiver, real_webhooks }
    }
}

impl From<domain::Terms> for proto::Terms {
    fn from(terms: domain::Terms) -> Self {
        Self {
            currency: terms.currency,
            starts_at_ms: terms.starts_at_ms,
            ends_at_ms: terms.ends_at_ms,
            max_quantity: terms.max_quantity,
            pay_within_secs: terms.pay_within_secs,
            visibility: proto::Visibility::from(terms.visibility).into(),
            time_zone: terms.time_zone,
            send_mail: terms.send_mail,
            reference: terms.reference,
            rules: (!terms.rules.is_plain()).then(|| terms.rules.into()),
            rehearsal: terms.rehearsal.map(Into::into),
        }
    }
}

impl TryFrom<proto::Terms> for domain::Terms {
    type Error = Malformed;

    fn try_from(terms: proto::Terms) -> Result<Self, Malformed> {
        Ok(Self {
            visibility: terms.visibility().try_into()?,
            currency: terms.currency,
            starts_at_ms: terms.starts_at_ms,
            ends_at_ms: terms.ends_at_ms,
            max_quantity: terms.max_quantity,
            pay_within_secs: terms.pay_within_secs,
            time_zone: terms.time_zone,
            send_mail: terms.send_mail,
            reference: terms.reference,
            rules: terms.rules.map(Into::into).unwrap_or_default(),
            rehearsal: terms.rehearsal.map(Into::into),
        })
    }
}

impl From<domain::Sale> for proto::Sale {
    fn from(sale: domain::Sale) -> Self {
        Self {
            id: sale.id.0,
            version: sale.version,
            log_head: sale.log_head,
            item: Some(sale.item.into()),
            terms: Some(sale.terms.into()),
            variants: into_all(sale.variants),
            paused: sale.paused,
            current_until_ms: sale.current_until_ms,
            sold_out_at_ms: sale.sold_out_at_ms,
            open_entries: sale.open_entries,
            blocked: sale.blocked,
            claimed: sale.claimed,
            raffle: sale.raffle.map(Into::into),
        }
    }
}

impl TryFrom<proto::Sale> for domain::Sale {
    type Error = Malformed;

    fn try_from(sale: proto::Sale) -> Result<Self, Malformed> {
        Ok(Self {
            id: SaleId(sale.id),
            version: sale.version,
            log_head: sale.log_head,
            item: required("item", sale.item)?,
            terms: required("terms", sale.terms)?,
            variants: into_all(sale.variants),
            paused: sale.paused,
            current_until_ms: sale.current_until_ms,
            sold_out_at_ms: sale.sold_out_at_ms,
            open_entries: sale.open_entries,
            blocked: sale.blocked,
            claimed: sale.claimed,
            raffle: sale.raffle.map(Into::into),
        })
    }
}
