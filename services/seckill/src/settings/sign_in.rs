//! The OpenID Connect providers, and who counts as signed in.

use anyhow::{Context, anyhow, ensure};
use clap::{Args, builder::BoolishValueParser};
use seckill_gateway::identity::{OidcProvider, OidcSettings};

use super::check::Check;

#[derive(Args)]
pub struct SignInArgs {
    /// OpenID Connect providers, as a JSON list of {id, name, issuer, client_id, client_secret}
    #[arg(long, env = "SECKILL_OIDC_PROVIDERS", hide_env_values = true)]
    oidc_providers: Option<String>,

    /// Whether Supabase's and Firebase's anonymous visitors may buy
    #[arg(long, env = "SECKILL_JWT_ANONYMOUS", value_name = "on|off", default_value = "off")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub jwt_anonymous: Option<bool>,
}

impl SignInArgs {
    pub fn check(&self, check: &mut Check, public_url: Option<&str>) -> Vec<OidcProvider> {
        let read = |text: &str| providers(text, public_url.context("it needs SECKILL_PUBLIC_URL")?);
        check.optional("SECKILL_OIDC_PROVIDERS", &self.oidc_providers, read).unwrap_or_default()
    }
}

fn providers(text: &str, public_url: &str) -> anyhow::Result<Vec<OidcProvider>> {
    let all: Vec<OidcSettings> = serde_json::from_str(text).map_err(|error| match error.to_string() {
        // The parser's words would repeat a value, which may be the secret.
        words if words.starts_with("invalid type") => anyhow!(
            "it must be a JSON list of objects; a value has the wrong type at line {} column {}",
            error.line(), error.column()
        ),
        words => anyhow!(words),
    })?;
    let mut providers: Vec<OidcProvider> = Vec::new();
    for (number, settings) in (1..).zip(all) {
        ensure!(
            providers.iter().all(|it| it.id() != settings.id),
            "provider {number}: its id is taken"
        );
        providers.push(
            OidcProvider::new(settings, public_url)
                .with_context(|| format!("provider {number}"))?,
        );
    }
    Ok(providers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_names_its_place_and_no_secret() {
        let good = r#"{"id":"a","issuer":"http://127.0.0.1","client_id":"c"}"#;
        for (list, words) in [
            (format!("[{good},{good}]"), "provider 2: its id is taken"),
            (format!("[{}]", good.replace("\"a", "\"A b")), "provider 1: id: "),
            (format!("[{}]", good.replace("http://", "")), "provider 1: issuer: "),
            (format!("[{}]", good.replace("client_id", "client")), "unknown field `client`"),
            (r#"["hunter2"]"#.into(), "wrong type at line 1"),
        ] {
            let error = format!("{:#}", providers(&list, "http://127.0.0.1").err().unwrap());
            assert!(error.contains(words) && !error.contains("hunter2"), "{error}");
        }
    }
}
