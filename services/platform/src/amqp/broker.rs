//! Where the broker is, and the queues and exchanges that it must have.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::Context;
use lapin::{
    Channel, Connection, ConnectionProperties, ExchangeKind,
    options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions},
    types::{AMQPValue, FieldTable},
    uri::AMQPUri,
};

use crate::hosts;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const HEARTBEAT_SECS: u16 = 10;

// A queue cannot be declared again with other arguments: changing these takes a new queue name.
const MAX_QUEUE_BYTES: i64 = 1 << 30;
/// RabbitMQ's own 20 would let a crash loop dead-letter good messages.
const MAX_DELIVERIES: i64 = 10_000;
/// Each listing of the dead letters counts as a delivery.
const MAX_LISTINGS: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// `KillBatch`es, from gateways to order services.
    Kills,
    /// `LogRecord`s, from order services to notification services.
    Events,
}

#[derive(Clone)]
pub struct Broker {
    uris: Arc<[AMQPUri]>,
    /// The member to try first: the last that worked.
    preferred: Arc<AtomicUsize>,
    pub(super) prefix: String,
}

impl Broker {
    /// Names start with `prefix`, so that several deployments can share a virtual host.
    pub fn new(url: &str, prefix: &str) -> anyhow::Result<Self> {
        let is_name = (1..=200).contains(&prefix.len()) && !prefix.starts_with("amq.");
        anyhow::ensure!(
            is_name,
            "the queue prefix must have 1 to 200 bytes, and not start with `amq.`"
        );
        let parse = |url: &String| {
            // The parser's message repeats the URL, password and all.
            let mut uri: AMQPUri = url.parse().ok().context("it is not a valid AMQP URL")?;
            if uri.vhost.is_empty() {
                uri.vhost = "/".to_owned();
            }
            uri.query.heartbeat.get_or_insert(HEARTBEAT_SECS);
            Ok(uri)
        };
        let uris = hosts::one_url_each(url).iter().map(parse).collect::<anyhow::Result<_>>()?;
        Ok(Self { uris, preferred: Arc::default(), prefix: prefix.to_owned() })
    }

    /// The name of both the topic's exchange and its queue.
    pub fn name(&self, topic: Topic) -> String {
        match topic {
            Topic::Kills => format!("{}.kills.v1", self.prefix),
            Topic::Events => format!("{}.events.v1", self.prefix),
        }
    }

    pub fn dead_letter_queue(&self) -> String {
        format!("{}.dead.v1", self.prefix)
    }

    /// Every user of a topic declares it, so services can start in any order.
    pub(super) async fn open(&self, topic: Topic) -> anyhow::Result<Session> {
        let mut member = self.preferred.load(Ordering::Relaxed);
        let mut session = self.open_at(&self.uris[member], topic).await;
        for _ in 1..self.uris.len() {
            if session.is_ok() {
                break;
            }
            member = (member + 1) % self.uris.len();
            self.preferred.store(member, Ordering::Relaxed);
            session = self.open_at(&self.uris[member], topic).await;
        }
        session
    }

    async fn open_at(&self, uri: &AMQPUri, topic: Topic) -> anyhow::Result<Session> {
        let open = async {
            let name = self.name(topic);
            let properties =
                ConnectionProperties::default().with_connection_name(name.as_str().into());
            let connection = Connection::connect_uri(uri.clone(), properties).await?;
            let channel = connection.create_channel().await?;
            self.declare(&channel, &name).await?;
            Ok(Session { channel, connection })
        };
        tokio::time::timeout(CONNECT_TIMEOUT, open).await.context("connecting timed out")?
    }

    async fn declare(&self, channel: &Channel, name: &str) -> lapin::Result<()> {
        let text = |value: &str| AMQPValue::LongString(value.into());
        let dead_letters = self.dead_letter_queue();
        let durable = QueueDeclareOptions { durable: true, ..Default::default() };

        let mut arguments = FieldTable::default();
        arguments.insert("x-queue-type".into(), text("quorum"));
        arguments.insert("x-max-length-bytes".into(), AMQPValue::LongLongInt(MAX_QUEUE_BYTES));
        arguments.insert("x-overflow".into(), text("reject-publish"));
        arguments.insert("x-delivery-limit".into(), AMQPValue::LongLongInt(MAX_LISTINGS));
        channel.queue_declare(dead_letters.as_str().into(), durable, arguments.clone()).await?;

        arguments.insert("x-delivery-limit".into(), AMQPValue::LongLongInt(MAX_DELIVERIES));
        arguments.insert("x-dead-letter-exchange".into(), text(""));
        arguments.insert("x-dead-letter-routing-key".into(), text(&dead_letters));
        arguments.insert("x-dead-letter-strategy".into(), text("at-least-once"));
        channel.queue_declare(name.into(), durable, arguments).await?;

        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        let none = FieldTable::default;
        channel.exchange_declare(name.into(), ExchangeKind::Fanout, durable, none()).await?;
        let options = QueueBindOptions::default();
        channel.queue_bind(name.into(), name.into(), "".into(), options, none()).await
    }
}

/// Dropping it closes the connection, which hands unacknowledged messages back to the queue.
pub(super) struct Session {
    pub channel: Channel,
    pub connection: Connection,
}
