//! The storefront and the console, in Chromium.

mod console;
mod journey;
mod looks;
mod storefront;

use crate::harness::{ADMIN_TOKEN, App, Browser, Sale};

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/standalone/samples/keyboard.webp");
const RESERVED: &str = "It is reserved for you.";

impl Browser {
    async fn as_operator(app: &App, token: &str) -> Self {
        let browser = Self::at(&app.admin.url).await;
        browser.open("/admin").await;
        browser.fill("Operator token", token).await;
        browser.press("Sign in").await;
        browser.shows("Notification service").await;
        browser
    }

    async fn as_admin(app: &App) -> Self {
        Self::as_operator(app, ADMIN_TOKEN).await
    }

    /// Signed in by the shop.
    async fn arrive(&self, app: &App, buyer: usize, sale: &Sale) {
        self.open(&format!("{}#token={}", sale.path, app.buyer(buyer).token.unwrap())).await;
        self.shows(&format!("buyer-{buyer}@example.com")).await;
    }
}
