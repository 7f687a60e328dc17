//! The notification service: it reads each sale's log, records the mails and webhooks that it calls
//! for, and sends them. It writes only its own tables.

mod backlog;
mod delivery;
mod deprecated;
mod grpc;
mod jobs;
mod log;
mod mail;
pub mod mailer;
mod recorder;
mod rules;
mod rush;
mod send_slots;
mod sending;
mod store;
mod transport;
mod upstream;
mod webhook;
mod wire;

use std::{num::NonZeroU16, sync::Arc};

#[allow(deprecated)]
pub use deprecated::WebhookCarrier;
pub use mail::{MailSettings, Sender};
pub use recorder::Recorder;
use seckill_domain::ShopProfile;
use seckill_platform::{
    database::Database,
    grpc::{RpcChannel, Services},
    lifecycle::Lifecycle,
    metrics::Metrics,
};
use seckill_proto::{
    Channel, Named, deliveries_server::DeliveriesServer, outbox_server::OutboxServer,
};
use tokio::{sync::Notify, time::Instant};
pub use webhook::WebhookTransport;

use crate::{
    backlog::Watched,
    grpc::DeliveriesService,
    mail::{LetterheadSource, MailTransport},
    rush::Rush,
    send_slots::SendSlots,
    sending::{Receivers, Sending},
    store::Queue,
    transport::Transport,
    upstream::Upstream,
};

pub struct Settings {
    pub mail: MailSettings,
    pub webhooks: Option<WebhookTransport>,
}

/// The most deliveries in flight from this process.
#[derive(Clone, Copy)]
pub struct Concurrency {
    pub mail: NonZeroU16,
    pub webhooks: NonZeroU16,
}

impl Default for Concurrency {
    fn default() -> Self {
        const MOST: NonZeroU16 = NonZeroU16::new(64).unwrap();
        Self { mail: MOST, webhooks: MOST }
    }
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
        self.start_with(Concurrency::default(), ShopProfile::default(), lifecycle, metrics)
    }

    pub fn start_with(
        self,
        concurrency: Concurrency,
        profile: ShopProfile,
        lifecycle: &Lifecycle,
        metrics: &Metrics,
    ) -> Started {
        let (upstream, database) = (Upstream::new(self.order_service), self.database);
        let (sends_webhooks, rush) = (self.settings.webhooks.is_some(), Arc::<Rush>::default());
        let letterhead = Arc::new(LetterheadSource::new(profile, upstream.clone()));
        let has_mail_folder = self.settings.mail.mailer.is_folder();
        let (mut workers, mut watched) = (Vec::new(), Vec::new());
        for receivers in receivers(self.settings, letterhead, concurrency, &upstream).map(Arc::new)
        {
            let channel = receivers.channel;
            let mut start_worker = |is_rehearsal, attempts| {
                let sending = Arc::new(Sending {
                    queue: Queue { channel, is_rehearsal },
                    database: database.clone(),
                    upstream: upstream.clone(),
                    receivers: receivers.clone(),
                    rush: rush.clone(),
                    slots_in_a_rush: SendSlots::new(rush::SENDS_PER_SEC_IN_A_RUSH, Instant::now()),
                    wake: Arc::default(),
                    lifecycle: lifecycle.clone(),
                    attempts,
                    unstored: Arc::default(),
                });
                workers.push((sending.queue, sending.wake.clone()));
                lifecycle.spawn_intake("delivery worker", sending::keep_sending(sending));
            };
            start_worker(true, None);
            if let Some(receiver) = receivers.real.clone() {
                let name = format!("{}_attempts", channel.name());
                start_worker(false, Some(metrics.counters(&name, "Attempts to deliver", "result")));
                let channel = Watched {
                    database: database.clone(),
                    channel,
                    receiver,
                    is_folder: has_mail_folder && channel == Channel::Mail,
                };
                lifecycle.spawn_worker("backlog", channel.clone().keep_measuring(metrics));
                watched.push(channel);
            }
        }
        jobs::start(&database, &upstream, lifecycle);
        let service = DeliveriesService { database: database.clone(), watched };
        let services = Services::default()
            .with(DeliveriesServer::new(service.clone()))
            .with(OutboxServer::new(service));
        let recorder = Recorder { database, upstream, workers, sends_webhooks, rush };
        lifecycle.spawn_worker("log reader", recorder.clone().keep_up(self.news));
        Started { recorder, services }
    }
}

fn receivers(
    settings: Settings,
    letterhead: Arc<LetterheadSource>,
    concurrency: Concurrency,
    upstream: &Upstream,
) -> [Receivers; 2] {
    fn boxed(transport: impl Transport + 'static) -> Box<dyn Transport> {
        Box::new(transport)
    }
    let (mail, upstream) = (Arc::new(settings.mail), upstream.clone());
    [
        Receivers::new(
            Channel::Mail,
            Some(boxed(MailTransport::new(mail.clone(), letterhead.clone(), upstream.clone()))),
            concurrency.mail.get().into(),
            Box::new(move |address| {
                MailTransport::to_stand_in(
                    address,
                    mail.clone(),
                    letterhead.clone(),
                    upstream.clone(),
                )
                .map(boxed)
            }),
        ),
        Receivers::new(
            Channel::Webhook,
            settings.webhooks.map(boxed),
            concurrency.webhooks.get().into(),
            Box::new(|address| WebhookTransport::to_stand_in(address).map(boxed)),
        ),
    ]
}
