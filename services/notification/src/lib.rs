//! The notification service: it reads each sale's log, records the mails and webhooks that it calls
//! for, and sends them. It writes only its own two tables.

mod cleanup;
mod delivery;
mod deprecated;
mod grpc;
mod log;
mod mail;
pub mod mailer;
mod recorder;
mod rules;
mod store;
mod transport;
mod upstream;
mod webhook;
mod worker;

use std::sync::Arc;

#[allow(deprecated)]
pub use deprecated::WebhookCarrier;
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
pub use webhook::WebhookTransport;

use crate::{
    grpc::DeliveriesService, mail::MailTransport, transport::Transport, upstream::Upstream,
    worker::DeliveryWorker,
};

pub struct Settings {
    pub mail: MailSettings,
    pub webhooks: Option<WebhookTransport>,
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
        let mail: Box<dyn Transport> =
            Box::new(MailTransport::new(self.settings.mail, upstream.clone()));
        let webhooks =
            self.settings.webhooks.map(|transport| Box::new(transport) as Box<dyn Transport>);

        let mut workers = Vec::new();
        for transport in [mail].into_iter().chain(webhooks) {
            let name = format!("{}_attempts", transport.channel().name());
            let worker = DeliveryWorker {
                database: database.clone(),
                upstream: upstream.clone(),
                lifecycle: lifecycle.clone(),
                attempts: metrics.counters(&name, "Attempts to deliver", "result"),
                wake: Arc::default(),
                transport,
            };
            workers.push(worker.wake.clone());
            lifecycle.spawn_intake("delivery worker", worker.run());
        }
        lifecycle.spawn_worker("clean-up", cleanup::keep_cleaning(database.clone()));
        let deliveries = DeliveriesServer::new(DeliveriesService { database: database.clone() });
        let recorder = Recorder { database, upstream, workers, sends_webhooks };
        lifecycle.spawn_worker("log reader", recorder.clone().keep_up(self.news));
        Started { recorder, services: Services::default().with(deliveries) }
    }
}
