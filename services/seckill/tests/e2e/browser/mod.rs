//! The storefront and the console, in a browser.

mod checkout;

mod concert;
mod console;
mod drop;
mod fairness;
mod inspection;
mod journey;
mod kinds;
mod looks;
mod other_ways;
mod shop_keeping;
mod shop_window;
mod sign_in;
mod singles_day;
mod storefront;
mod typed;

use crate::harness::{ADMIN_TOKEN, App, Browser, Sale, time_in};

const PICTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/standalone/samples/keyboard.webp");
const RESERVED: &str = "It is reserved for you.";

impl Browser {
    async fn as_operator(app: &App, token: &str) -> Self {
        let browser = Self::at(&app.admin.url).await;
        browser.sign_in(token).await;
        browser.shows("Needs attention").await;
        browser
    }

    async fn sign_in(&self, token: &str) {
        self.open("/admin").await;
        self.fill("Operator token", token).await;
        self.press("Sign in").await;
    }

    async fn fill_all(&self, fields: &[(&str, &str)]) {
        for (label, text) in fields {
            self.fill(label, text).await;
        }
    }

    async fn press_all(&self, texts: &[&str]) {
        for text in texts {
            self.press(text).await;
        }
    }

    async fn as_admin(app: &App) -> Self {
        Self::as_operator(app, ADMIN_TOKEN).await
    }

    /// The form for a sale that is open from now on.
    async fn begin_sale(&self, name: &str) {
        self.open("/admin/sales/new").await;
        self.fill("Name", name).await;
        self.choose("Time zone", "UTC").await;
        self.choose("Starts", &time_in(-60)[..19]).await;
        self.choose("Ends", &time_in(3600)[..19]).await;
    }

    async fn save_sale(&self, app: &App) -> Sale {
        self.press("Save the sale").await;
        self.says("Consistent").await;
        let path = self.eval("location.pathname").await;
        Sale::from_json(app.admin.get(path.as_str().unwrap()).await.expect(200))
    }

    /// In place of whoever is signed in.
    async fn arrive_anew(&self, app: &App, buyer: usize, sale: &Sale) {
        self.open("/").await;
        self.eval("fetch('/api/v1/page-session', { method: 'DELETE', headers: { 'x-seckill-page': '1' } })").await;
        self.arrive(app, buyer, sale).await;
    }

    /// Signed in by the shop.
    async fn arrive(&self, app: &App, buyer: usize, sale: &Sale) {
        self.open(&format!("{}#token={}", sale.path, app.buyer(buyer).token.unwrap())).await;
        self.shows(&format!("buyer-{buyer}@example.com")).await;
    }
}
