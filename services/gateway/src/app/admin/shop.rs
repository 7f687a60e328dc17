//! What a seller asks first.

use seckill_api::{Overview, ShopView, Time};
use seckill_platform::clock;

use crate::app::{App, Checkout, error::Result};

const DAY_MS: i64 = 24 * 3_600_000;
const PERIOD_DAYS: [i64; 3] = [1, 7, 30];

pub fn view(app: &App) -> ShopView {
    let checkout = match app.checkout {
        Checkout::Sandbox => "sandbox",
        _ if !app.payments.providers.is_empty() => "provider",
        Checkout::Shop { .. } => "shop",
        Checkout::ByHand { .. } => "by_hand",
    };
    ShopView {
        profile: Some((&*app.shop.profile()).into()),
        from_settings: app.shop.settings.0.keys().map(|field| field.name().into()).collect(),
        checkout: checkout.into(),
    }
}

pub async fn overview(app: &App, day_start: Option<Time>) -> Result<Overview> {
    let today_ms = day_start.map_or(clock::now_ms() / DAY_MS * DAY_MS, |time| time.0);
    Ok(app
        .order_client
        .overview(PERIOD_DAYS.map(|days| today_ms - (days - 1) * DAY_MS).into())
        .await?)
}
