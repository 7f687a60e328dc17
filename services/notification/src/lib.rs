//! The notification service: it reads each sale's log, records the mails and webhooks that it calls
//! for, and sends them. It writes only its own two tables.

mod carrier;
mod cleanup;
mod courier;
mod deliveries;
mod mail;
pub mod mailer;
mod recorder;
mod store;
mod upstream;
mod webhook;

use std::sync::Arc;

pub use mail::{MailSettings, Sender};
pub use recorder::Recorder;
use seckill_platform::{
    database::Database,
    grpc::{RpcChannel, Services},
    lifecycle::Lifecycle,
    metrics::Metrics,
};
use seckill_proto::{Named, deliveries_server::DeliveriesServer};
use tokio::sync::Notify;
pub use webhook::WebhookCarrier;

use crate::{
    carrier::Carrier, courier::Courier, deliveries::DeliveriesService, mail::MailCarrier,
    upstream::Upstream,
};

pub struct Settings {
    pub mail: MailSettings,
    pub webhooks: Option<WebhookCarrier>,
}

pub struct Notification {
    pub settings: Settings,
    pub database: Database,
    pub order_service: RpcChannel,
    /// Wakes the service to read the logs now.
    pub news: Arc<Notify>,
}

pub struct Started {
    /// For the wiring to bring it new log records.
    pub recorder: Recorder,
    pub services: Services,
}

impl Notification {
    pub fn start(self, lifecycle: &Lifecycle, metrics: &Metrics) -> Started {
        let (upstream, database) = (Upstream::new(self.order_service), self.database);
        let sends_webhooks = self.settings.webhooks.is_some();
        let mail: Box<dyn Carrier> =
            Box::new(MailCarrier::new(self.settings.mail, upstream.clone()));
        let webhooks = self.settings.webhooks.map(|carrier| Box::new(carrier) as Box<dyn Carrier>);

        let mut couriers = Vec::new();
        for carrier in [mail].into_iter().chain(webhooks) {
            let name = format!("{}_attempts", carrier.channel().name());
            let courier = Courier {
                database: database.clone(),
                upstream: upstream.clone(),
                lifecycle: lifecycle.clone(),
                attempts: metrics.counters(&name, "Attempts to deliver", "result"),
                wake: Arc::default(),
                carrier,
            };
            couriers.push(courier.wake.clone());
            lifecycle.spawn_intake("courier", courier.run());
        }
        lifecycle.spawn_worker("clean-up", cleanup::keep_cleaning(database.clone()));
        let deliveries = DeliveriesServer::new(DeliveriesService { database: database.clone() });
        let recorder = Recorder { database, upstream, couriers, sends_webhooks };
        lifecycle.spawn_worker("log reader", recorder.clone().keep_up(self.news));
        Started { recorder, services: Services::default().with(deliveries) }
    }
}
