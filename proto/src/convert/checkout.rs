use seckill_domain as domain;

use super::{malformed::Malformed, mirror::mirror};
use crate::generated as proto;

mirror!(CheckoutTerms { address, terms } optional { tax } repeated { shipping, questions });
mirror!(ShippingRate { countries, price });
mirror!(Tax { ppm, included });
mirror!(Question { key, label, required, per_unit, choices } enums { kind: QuestionKind });
mirror!(PostalAddress { name, line1, line2, postal_code, city, region, country, phone });
mirror!(Bill { shipping_amount, tax_amount, needs_details, is_fixed, overdue_since_ms, is_lapsing, exchanged_at_ms,
    earlier_tracking_numbers }
    optional { tax, shipment } repeated { sessions, refunds, transfers, disputes });
mirror!(PaymentSession { origin, is_mobile, started_at_ms, hold_left_ms, id, url, expires_at_ms, error }
    enums { provider: ProviderKind, state: SessionState });
mirror!(Refund { amount, quantity, ends_order, reason, reference, at_ms, order_version });
mirror!(Transfer { payment_id, amount, id, attempt, error, at_ms } enums { state: TransferState });
mirror!(Shipment { carrier, tracking_number, tracking_url });
mirror!(Dispute { id, payment_id, amount } enums { state: DisputeState });

impl From<domain::Details> for proto::Details {
    fn from(domain::Details { address, answers, terms_accepted_at_ms }: domain::Details) -> Self {
        let answers = serde_json::Value::from_iter(answers).to_string();
        Self { address: address.map(Into::into), answers, terms_accepted_at_ms }
    }
}

impl TryFrom<proto::Details> for domain::Details {
    type Error = Malformed;

    fn try_from(details: proto::Details) -> Result<Self, Malformed> {
        Ok(Self {
            address: details.address.map(Into::into),
            answers: serde_json::from_str(&details.answers).map_err(|_| Malformed("answers"))?,
            terms_accepted_at_ms: details.terms_accepted_at_ms,
        })
    }
}
