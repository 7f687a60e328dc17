//! The `Stripe-Signature` of an event.

use aws_lc_rs::hmac;

const TOLERANCE_SECS: u64 = 300;

/// While a secret is being replaced, the header has a `v1` for each.
pub fn verify(
    key: &hmac::Key,
    header: &str,
    body: &[u8],
    now_secs: i64,
) -> Result<(), &'static str> {
    let values = |name: &'static str| {
        header.split(',').filter_map(move |pair| pair.trim().strip_prefix(name))
    };
    let time = values("t=").next().ok_or("send Stripe-Signature, with its t and v1")?;
    let signed = [time.as_bytes(), b".", body].concat();
    let mut tags = values("v1=").filter_map(|text| hex::decode(text).ok());
    if !tags.any(|tag| hmac::verify(key, &signed, &tag).is_ok()) {
        return Err("Stripe-Signature does not match SECKILL_STRIPE_WEBHOOK_SECRET");
    }
    let is_fresh = time.parse().is_ok_and(|secs| now_secs.abs_diff(secs) <= TOLERANCE_SECS);
    is_fresh.then_some(()).ok_or("Stripe-Signature is more than 5 minutes from the server's time")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_right_and_fresh_signature_among_several_is_enough() {
        let key = hmac::Key::new(hmac::HMAC_SHA256, b"whsec_test");
        let tag = hex::encode(hmac::sign(&key, b"1000.{}"));
        let check = |header: String, body: &[u8], now| verify(&key, &header, body, now).is_ok();
        assert!(check(format!("t=1000,v1=00,v1={tag},v0=zz"), b"{}", 1_300));
        assert!(!check(format!("t=1000,v1={tag}"), b"{}", 1_301));
        assert!(!check(format!("t=1001,v1={tag}"), b"{}", 1_000));
        assert!(!check(format!("t=1000,v1={tag}"), b"{ }", 1_000));
        assert!(!check(format!("t=1000,v0={tag}"), b"{}", 1_000));
        assert!(!check(String::new(), b"{}", 1_000));
    }
}
