//! The payment providers, and who receipts are from.

use std::{num::NonZeroU32, sync::Arc};

use anyhow::ensure;
use clap::Args;
use seckill_payments::{Alipay, AlipayKeys, Provider, Stripe};

use super::check::{Check, base_url, given};

#[derive(Args)]
#[command(next_help_heading = "Payment providers")]
pub struct ProviderArgs {
    /// Stripe's secret or restricted key; needs the webhook secret
    #[arg(long, env = "SECKILL_STRIPE_SECRET_KEY", hide_env_values = true)]
    stripe_secret_key: Option<String>,
    /// The signing secret of Stripe's endpoint for /api/v1/payments/stripe
    #[arg(long, env = "SECKILL_STRIPE_WEBHOOK_SECRET", hide_env_values = true)]
    stripe_webhook_secret: Option<String>,
    /// Where Stripe's API is [default: Stripe's own]
    #[arg(long, env = "SECKILL_STRIPE_API_URL")]
    stripe_api_url: Option<String>,
    /// The id of the app at Alipay; needs both keys
    #[arg(long, env = "SECKILL_ALIPAY_APP_ID")]
    alipay_app_id: Option<String>,
    /// The app's private key, as PEM or base64
    #[arg(
        long,
        env = "SECKILL_ALIPAY_PRIVATE_KEY",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    alipay_private_key: Option<String>,
    /// Alipay's public key, as PEM or base64
    #[arg(
        long,
        env = "SECKILL_ALIPAY_PUBLIC_KEY",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    alipay_public_key: Option<String>,
    /// Where Alipay's gateway is [default: Alipay's own]
    #[arg(long, env = "SECKILL_ALIPAY_GATEWAY_URL")]
    alipay_gateway_url: Option<String>,
    /// The most calls a second of one kind to a provider, from all gateways together
    #[arg(long, env = "SECKILL_PROVIDER_CALLS_PER_SEC", default_value = "20")]
    provider_calls_per_sec: NonZeroU32,
}

fn any_given(values: &[&Option<String>]) -> bool {
    values.iter().any(|value| given(value).is_some())
}

fn token(text: &str, starts: &[&str]) -> anyhow::Result<String> {
    let text = text.trim();
    let is_right = starts.iter().any(|start| text.starts_with(start))
        && text.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_right, "it must start with {}, and have no spaces", starts.join(" or "));
    Ok(text.to_owned())
}

impl ProviderArgs {
    pub fn check(&self, check: &mut Check) -> Vec<Arc<dyn Provider>> {
        [self.stripe(check), self.alipay(check)].into_iter().flatten().collect()
    }

    pub fn stripe(&self, check: &mut Check) -> Option<Arc<dyn Provider>> {
        any_given(&[&self.stripe_secret_key, &self.stripe_webhook_secret]).then_some(())?;
        let key = check.required("SECKILL_STRIPE_SECRET_KEY", &self.stripe_secret_key, |text| {
            token(text, &["sk_", "rk_"])
        });
        let secret =
            check.required("SECKILL_STRIPE_WEBHOOK_SECRET", &self.stripe_webhook_secret, |text| {
                token(text, &["whsec_"])
            });
        let (key, secret) = (key?, secret?);
        let url = given(&self.stripe_api_url).or(Some(Stripe::API_URL.into()));
        check.required("SECKILL_STRIPE_API_URL", &url, |url| {
            Ok(Arc::new(Stripe::new(
                base_url(url)?.as_str(),
                &key,
                &secret,
                self.provider_calls_per_sec,
            )?) as _)
        })
    }

    pub fn alipay(&self, check: &mut Check) -> Option<Arc<dyn Provider>> {
        any_given(&[&self.alipay_app_id, &self.alipay_private_key, &self.alipay_public_key])
            .then_some(())?;
        let app_id = check.required("SECKILL_ALIPAY_APP_ID", &self.alipay_app_id, |text| {
            Ok(text.trim().to_owned())
        });
        let ours = check.required(
            "SECKILL_ALIPAY_PRIVATE_KEY",
            &self.alipay_private_key,
            AlipayKeys::private_key,
        );
        let theirs = check.required(
            "SECKILL_ALIPAY_PUBLIC_KEY",
            &self.alipay_public_key,
            AlipayKeys::public_key,
        );
        let (app_id, keys) = (app_id?, AlipayKeys { ours: ours?, theirs: theirs? });
        let url = given(&self.alipay_gateway_url).or(Some(Alipay::GATEWAY_URL.into()));
        check.required("SECKILL_ALIPAY_GATEWAY_URL", &url, |url| {
            Ok(Arc::new(Alipay::new(base_url(url)?, &app_id, keys, self.provider_calls_per_sec)?)
                as _)
        })
    }
}
