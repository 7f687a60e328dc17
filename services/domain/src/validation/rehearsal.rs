//! What makes a rehearsal valid.

use url::Host;

use crate::{
    refusal::Refusal,
    require::require,
    sale_edit::{NewSale, SaleItem},
};

const MAX_RECEIVER_BYTES: usize = 260;

fn is_host_and_port(text: &str) -> bool {
    text.len() <= MAX_RECEIVER_BYTES
        && text.rsplit_once(':').is_some_and(|(host, port)| {
            let is_number = port.bytes().all(|byte| byte.is_ascii_digit());
            Host::parse(host).is_ok() && is_number && matches!(port.parse::<u16>(), Ok(1..))
        })
}

pub fn check_rehearsal(sale: &NewSale) -> Result<(), Refusal> {
    let Some(rehearsal) = &sale.terms.rehearsal else { return Ok(()) };
    require(matches!(sale.item, SaleItem::New(_)), || {
        "item: a rehearsal needs an item of its own, which is removed with it".into()
    })?;
    for (field, receiver) in [
        ("webhook_receiver", &rehearsal.webhook_receiver),
        ("mail_receiver", &rehearsal.mail_receiver),
    ] {
        require(receiver.as_deref().is_none_or(is_host_and_port), || {
            format!("rehearsal.{field}: write a host and a port, such as 127.0.0.1:2525")
        })?;
    }
    require(!rehearsal.real_webhooks || rehearsal.webhook_receiver.is_none(), || {
        "rehearsal.real_webhooks: give either it or webhook_receiver".into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_receiver_is_a_host_and_a_port_and_nothing_more() {
        for good in ["127.0.0.1:25", "[::1]:8080", "tester.internal:65535"] {
            assert!(is_host_and_port(good), "{good}");
        }
        for bad in [
            "",
            "host",
            ":25",
            "host:0",
            "host:+1",
            "host:65536",
            "a@b:25",
            "a/b?:25",
            "http://a:80",
        ] {
            assert!(!is_host_and_port(bad), "{bad}");
        }
    }
}
