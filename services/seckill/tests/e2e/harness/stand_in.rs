//! A stand-in for a payment provider, from `scripts/stand-ins/providers`.

use aws_lc_rs::{
    encoding::{AsDer, Pkcs8V1Der, PublicKeyX509Der},
    rsa::{KeyPair, KeySize},
    signature::KeyPair as _,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::{Method, redirect::Policy};
use serde_json::{Value, json};

use super::{App, Client, Process, Reply, Sale, Setup, eventually, free_port, python};

const APP_ID: &str = "2030000000000001";
const WEBHOOK_SECRET: &str = "whsec_of_the_stand_in";
/// What PKCS #8 puts before a key of 2048 bits. Alipay's library reads only the rest.
const PKCS8_HEADER_BYTES: usize = 26;

pub struct StandIn {
    pub method: &'static str,
    pub currency: &'static str,
    /// Those that the gateway needs.
    pub settings: Vec<(&'static str, String)>,
    pub client: Client,
    /// Unlike a browser, it does not go back to the shop.
    buyer: reqwest::Client,
    _process: Process,
}

/// The private key and the public one.
fn key_pair() -> [String; 2] {
    let key = KeyPair::generate(KeySize::Rsa2048).unwrap();
    let private: Pkcs8V1Der = key.as_der().unwrap();
    let public: PublicKeyX509Der = key.public_key().as_der().unwrap();
    [&private.as_ref()[PKCS8_HEADER_BYTES..], public.as_ref()].map(|der| STANDARD.encode(der))
}

impl StandIn {
    pub async fn stripe() -> Self {
        Self::stripe_with("sk_test_of_the_stand_in").await
    }

    pub async fn stripe_with(secret_key: &str) -> Self {
        let mut stripe = Self::start("stripe", "EUR", &[secret_key, WEBHOOK_SECRET]).await;
        stripe.settings = vec![
            ("SECKILL_STRIPE_API_URL", stripe.client.url.clone()),
            ("SECKILL_STRIPE_SECRET_KEY", secret_key.into()),
            ("SECKILL_STRIPE_WEBHOOK_SECRET", WEBHOOK_SECRET.into()),
        ];
        stripe
    }

    pub async fn alipay() -> Self {
        let ([ours, our_public], [theirs, their_public]) = (key_pair(), key_pair());
        let mut alipay = Self::start("alipay", "CNY", &[APP_ID, &our_public, &theirs]).await;
        alipay.settings = vec![
            ("SECKILL_ALIPAY_GATEWAY_URL", format!("{}/gateway.do", alipay.client.url)),
            ("SECKILL_ALIPAY_APP_ID", APP_ID.into()),
            ("SECKILL_ALIPAY_PRIVATE_KEY", ours),
            ("SECKILL_ALIPAY_PUBLIC_KEY", their_public),
        ];
        alipay
    }

    async fn start(method: &'static str, currency: &'static str, keys: &[&str]) -> Self {
        let (port, mut command) =
            (free_port(), python(&format!("scripts/stand-ins/providers/{method}_stand_in.py")));
        command.arg(port.to_string()).args(keys);
        let (mut process, client) = (Process::spawn(command), Client::new(port));
        process.listens_on(port).await;
        let buyer =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(Policy::none());
        Self {
            method,
            currency,
            settings: Vec::new(),
            client,
            buyer: buyer.build().unwrap(),
            _process: process,
        }
    }

    pub fn add_to(&self, setup: Setup) -> Setup {
        self.settings.iter().fold(setup, |setup, (name, value)| setup.env(name, value))
    }

    /// Starts a deployment that pays here, and is notified.
    pub async fn serve(&self, setup: Setup) -> App {
        let app = self.add_to(setup).start().await;
        if self.method == "stripe" {
            self.dashboard(&format!("endpoint?url={}/api/v1/payments/stripe", app.admin.url)).await;
        }
        app
    }

    /// Ends all faults that are not named.
    pub async fn misbehave(&self, faults: Value) {
        self.client.post("//_faults", &faults).await.expect(200);
    }

    /// Something that the seller, or a bank, does at the provider.
    pub async fn dashboard(&self, action: &str) -> Value {
        Client::send(self.client.request(Method::POST, &format!("//_{action}"))).await.expect(200)
    }

    /// `sessions`, and the `counts` of faults and notifications.
    pub async fn books(&self) -> Value {
        self.dashboard("books").await
    }

    pub async fn sessions_of(&self, order: &Value) -> Vec<Value> {
        let all = self.books().await["sessions"].take();
        all.as_array().unwrap().iter().filter(|it| it["order_id"] == order["id"]).cloned().collect()
    }

    /// What has been charged for an order, and refunded.
    pub async fn money_of(&self, order: &Value) -> [i64; 2] {
        let sessions = self.sessions_of(order).await;
        ["charged", "refunded"]
            .map(|name| sessions.iter().map(|it| it[name].as_i64().unwrap()).sum())
    }

    /// Opens a session's page, and gives the address of its form.
    pub async fn visit(&self, link: &str) -> Option<String> {
        let page = Client::send(self.buyer.get(link)).await.text;
        let action = page.split_once("action=\"")?.1.split('"').next()?;
        Some(format!("{}{action}", self.client.url))
    }

    /// Gives the way back to the shop, unless the session is over.
    pub async fn submit(&self, form: &str) -> Option<String> {
        let reply = Client::send(self.buyer.post(form)).await;
        (reply.status == 303).then(|| reply.header("location").to_owned())
    }

    pub async fn pay(&self, link: &str) -> Option<String> {
        self.submit(&self.visit(link).await?).await
    }

    /// A buyer wins and pays. Gives the order as operators see it.
    pub async fn sell(&self, app: &App, sale: &Sale, buyer: usize) -> Value {
        let order = app.buyer(buyer).win(sale).await;
        self.pay(&app.buyer(buyer).link_to(self, sale, &order).await).await.unwrap();
        app.order_once(sale, &order, |order| order["status"] == "paid").await
    }
}

impl Client {
    pub async fn begin_payment(&self, sale: &Sale, order: &Value, choice: Value) -> Reply {
        self.post(&format!("{}/payment", sale.order_path(order)), &choice).await
    }

    pub async fn link_to(&self, provider: &StandIn, sale: &Sale, order: &Value) -> String {
        let way = self.begin_payment(sale, order, json!({ "method": provider.method })).await;
        way.expect(200)["payment_url"].as_str().unwrap().to_owned()
    }

    pub async fn give_details(&self, sale: &Sale, order: &Value, details: &Value) -> Reply {
        self.call(Method::PUT, &format!("{}/checkout", sale.order_path(order)), Some(details)).await
    }
}

impl App {
    /// The order as operators see it, once that holds.
    pub async fn order_once(
        &self,
        sale: &Sale,
        order: &Value,
        holds: impl Fn(&Value) -> bool,
    ) -> Value {
        let probe = async || Some(self.details(sale, order).await).filter(&holds);
        eventually("the order has changed", probe).await
    }
}
