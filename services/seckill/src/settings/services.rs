//! Each service's own settings, apart from how it reaches the servers.

use anyhow::ensure;
use clap::Args;
use seckill_gateway::ShopTokens;
use seckill_notification::{Sender, mailer::SmtpMailer};
use seckill_platform::secret::Secret;

use super::Check;

const MIN_TOKEN_BYTES: usize = 16;

fn long_enough(text: &str) -> anyhow::Result<&str> {
    ensure!(text.len() >= MIN_TOKEN_BYTES, "it needs {MIN_TOKEN_BYTES} bytes or more");
    Ok(text)
}

#[derive(Args)]
pub struct GatewayArgs {
    /// Where the HTTP API listens
    #[arg(long, env = "SECKILL_HTTP_ADDR", default_value = "127.0.0.1:8080")]
    pub http_addr: String,

    /// The operators' bearer token, 16 bytes or more
    #[arg(long, env = "SECKILL_ADMIN_TOKEN", hide_env_values = true)]
    pub admin_token: Option<String>,

    /// The HS256 key of the shop's JWTs, 16 bytes or more
    #[arg(long, env = "SECKILL_BUYER_JWT_SECRET", hide_env_values = true)]
    pub buyer_jwt_secret: Option<String>,
}

impl GatewayArgs {
    pub fn check(
        &self,
        check: &mut Check,
        secret: Option<Secret>,
    ) -> Option<seckill_gateway::Settings> {
        let admin_token = check.required("SECKILL_ADMIN_TOKEN", &self.admin_token, |text| {
            let is_sendable = text.bytes().all(|byte| byte.is_ascii_graphic());
            ensure!(is_sendable, "it must be ASCII without spaces or line breaks");
            Ok(long_enough(text)?.to_owned())
        });
        let shop_tokens =
            check.optional("SECKILL_BUYER_JWT_SECRET", &self.buyer_jwt_secret, |text| {
                ShopTokens::with_secret(long_enough(text)?)
            });
        Some(seckill_gateway::Settings {
            secret: secret?,
            admin_token: admin_token?,
            shop_tokens: shop_tokens.unwrap_or_default(),
        })
    }
}

#[derive(Args)]
pub struct NotificationArgs {
    /// smtp://host:port (plain), smtp://host:port?tls=required or smtps://host:port, each with an
    /// optional user:password@
    #[arg(long, env = "SECKILL_SMTP_URL", hide_env_values = true)]
    pub smtp_url: Option<String>,

    /// The sender: shop@example.com or "Shop <shop@example.com>"
    #[arg(long, env = "SECKILL_MAIL_FROM")]
    pub mail_from: Option<String>,
}

impl NotificationArgs {
    pub fn has_smtp(&self) -> bool {
        self.smtp_url.as_deref().is_some_and(|url| !url.is_empty())
    }

    pub fn check_smtp(&self, check: &mut Check) -> Option<SmtpMailer> {
        check.required("SECKILL_SMTP_URL", &self.smtp_url, SmtpMailer::new)
    }

    pub fn check_sender(&self, check: &mut Check) -> Option<Sender> {
        check.required("SECKILL_MAIL_FROM", &self.mail_from, |text| Ok(text.parse()?))
    }
}
