use clap::Args;
use seckill_platform::secret::Secret;

use super::check::Check;

#[derive(Args)]
pub struct SecretArgs {
    /// 32 bytes or more, the same for all services
    #[arg(long, env = "SECKILL_SECRET", hide_env_values = true)]
    pub secret: Option<String>,
    /// Accepted too, while that secret is being replaced
    #[arg(long, env = "SECKILL_PREVIOUS_SECRET", hide_env_values = true)]
    previous_secret: Option<String>,
}

impl SecretArgs {
    pub fn check(&self, check: &mut Check) -> Option<Secret> {
        let secret: Option<Secret> =
            check.required("SECKILL_SECRET", &self.secret, |text| Ok(text.parse()?));
        let previous = check
            .optional("SECKILL_PREVIOUS_SECRET", &self.previous_secret, |text| Ok(text.parse()?));
        Some(secret?.or_previous(previous))
    }
}
