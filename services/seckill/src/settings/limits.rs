//! Rate limits, and whose word on an address counts.

use std::num::NonZeroU32;

use anyhow::Context;
use clap::Args;
use seckill_gateway::limits::{LimitSettings, Ranges};

use super::check::Check;

/// Thousands of people may share the address of an office or a mobile carrier.
const PER_IP: u32 = 5_000;
const PER_BUYER: u32 = 20;
const PASSWORDS_PER_IP: u32 = 300;
const PASSWORDS_PER_ACCOUNT: u32 = 10;

#[derive(Args)]
#[command(next_help_heading = "Rate limits")]
pub struct LimitArgs {
    /// Requests a second from one address, at each gateway; 0 is off [default: 5000]
    #[arg(long, env = "SECKILL_RATE_LIMIT_PER_IP")]
    pub rate_limit_per_ip: Option<String>,
    /// Requests a second from one buyer, at each gateway; 0 is off [default: 20]
    #[arg(long, env = "SECKILL_RATE_LIMIT_PER_BUYER")]
    rate_limit_per_buyer: Option<String>,
    /// Sign-ins, registrations and password resets a minute from one address, each
    /// [default: 300; off with --rate-limit-per-ip 0]
    #[arg(long, env = "SECKILL_PASSWORD_LIMIT_PER_IP")]
    password_limit_per_ip: Option<String>,
    /// Sign-ins a minute to one account from one address [default: 10; off with --rate-limit-per-buyer 0]
    #[arg(long, env = "SECKILL_PASSWORD_LIMIT_PER_ACCOUNT")]
    password_limit_per_account: Option<String>,
    /// The proxies whose X-Forwarded-For counts: addresses or CIDR ranges, separated by commas
    #[arg(long, env = "SECKILL_TRUSTED_PROXIES")]
    trusted_proxies: Option<String>,
    /// Addresses or ranges without limits by address, such as the shop's servers or a load tester
    #[arg(long, env = "SECKILL_UNLIMITED_ADDRESSES")]
    unlimited_addresses: Option<String>,
}

impl LimitArgs {
    pub fn check(&self, check: &mut Check) -> LimitSettings {
        let mut rate = |name, text, default| {
            let parse =
                |text: &str| text.trim().parse().ok().context("write a whole number; 0 is off");
            NonZeroU32::new(check.optional(name, text, parse).unwrap_or(default))
        };
        let per_address = rate("SECKILL_RATE_LIMIT_PER_IP", &self.rate_limit_per_ip, PER_IP);
        let per_buyer = rate("SECKILL_RATE_LIMIT_PER_BUYER", &self.rate_limit_per_buyer, PER_BUYER);
        let passwords_per_address = rate(
            "SECKILL_PASSWORD_LIMIT_PER_IP",
            &self.password_limit_per_ip,
            per_address.map_or(0, |_| PASSWORDS_PER_IP),
        );
        let passwords_per_account = rate(
            "SECKILL_PASSWORD_LIMIT_PER_ACCOUNT",
            &self.password_limit_per_account,
            per_buyer.map_or(0, |_| PASSWORDS_PER_ACCOUNT),
        );
        let mut ranges = |name, text| {
            check.optional(name, text, |list| Ok(list.parse::<Ranges>()?)).unwrap_or_default()
        };
        LimitSettings {
            per_address,
            per_buyer,
            passwords_per_address,
            passwords_per_account,
            trusted_proxies: ranges("SECKILL_TRUSTED_PROXIES", &self.trusted_proxies),
            unlimited_addresses: ranges("SECKILL_UNLIMITED_ADDRESSES", &self.unlimited_addresses),
        }
    }
}
