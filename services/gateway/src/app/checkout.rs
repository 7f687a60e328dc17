//! Where buyers pay.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use seckill_domain::{Order, ProviderKind};
use seckill_payments::Provider;
use seckill_platform::signatures::SigningKey;
use url::Url;

pub enum Checkout {
    /// The shop's own page, which reports back through the signed callback.
    Shop { url: Url, key: SigningKey },
    /// A page of ours that takes no money.
    Sandbox,
    /// The seller is paid in some other way, and marks orders paid.
    ByHand { instructions: Option<String> },
}

/// The providers that are offered beside the [`Checkout`].
#[derive(Default)]
pub struct Payments {
    pub(crate) providers: Vec<Arc<dyn Provider>>,

    /// Of each provider whose last call from the background has failed.
    pub(crate) failures: Mutex<HashMap<ProviderKind, String>>,
}

impl Payments {
    pub fn new(providers: Vec<Arc<dyn Provider>>) -> Self {
        Self { providers, failures: Mutex::default() }
    }

    pub(crate) fn provider(&self, kind: ProviderKind) -> Option<&dyn Provider> {
        self.providers.iter().map(Arc::as_ref).find(|provider| provider.kind() == kind)
    }
}

/// Signed as a webhook is, so that the shop can check it with the same library and secret.
pub fn signed_url(checkout: &Url, key: &SigningKey, order: &Order) -> String {
    let (order_id, pay_by) = (order.id.to_string(), order.pay_by_ms.unwrap_or(0) / 1000);
    let signature = key.sign(
        &order_id,
        pay_by,
        &format!("{}.{}.{}", order.sale_id, order.total.amount, order.total.currency),
    );
    let mut url = checkout.clone();
    url.query_pairs_mut()
        .append_pair("sale_id", &order.sale_id.to_string())
        .append_pair("order_id", &order_id)
        .append_pair("amount", &order.total.amount.to_string())
        .append_pair("currency", &order.total.currency)
        .append_pair("pay_by", &pay_by.to_string())
        .append_pair("signature", &signature);
    url.into()
}
