use seckill_domain::{self as domain, SaleId};

use super::{
    malformed::{Malformed, into_all, required},
    mirror::mirror,
};
use crate::generated as proto;

mirror!(Item { name, description, image_url, photos } ids { id });
mirror!(Variant { name, sku, price, list_price, stock, available, held, sold_out_at_ms } ids { id } optional { item_id });
mirror!(Rehearsal { webhook_receiver, mail_receiver, real_webhooks });
mirror!(FormerName { until_ms, name, sku });
mirror!(Campaign { name, description } ids { id });
mirror!(Announcement { id, subject, text, test_to, created_at_ms, total, done, after_id, is_open }
    ids { sale_id } enums { kind: AnnouncementKind, audience: Audience });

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
            campaign_id: terms.campaign_id.map(Into::into),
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
            campaign_id: terms.campaign_id.map(Into::into),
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
            items: into_all(sale.items),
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
            items: into_all(sale.items),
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

impl From<domain::ShopProfile> for proto::ShopProfile {
    fn from(profile: domain::ShopProfile) -> Self {
        Self {
            fields: profile
                .0
                .into_iter()
                .map(|(field, text)| (field.name().into(), text))
                .collect(),
        }
    }
}

/// A field of a later release is left out.
impl From<proto::ShopProfile> for domain::ShopProfile {
    fn from(profile: proto::ShopProfile) -> Self {
        let known =
            |(name, text): (String, String)| Some((domain::ProfileField::from_name(&name)?, text));
        Self(profile.fields.into_iter().filter_map(known).collect())
    }
}
