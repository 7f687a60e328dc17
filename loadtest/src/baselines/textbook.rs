//! The usual design: one DECR, one message and one transaction for each order.
//!
//! It has our durability: a quorum queue, a confirm before the 202, an acknowledgement after the
//! commit. It is spared sign-in, passes and a log, and it takes the hot row last, which is fastest.

use std::{sync::Arc, time::Instant};

use anyhow::{Context, ensure};
use axum::{Router, extract::State, routing::post};
use bytes::Bytes;
use futures_util::StreamExt;
use http::StatusCode;
use lapin::{
    BasicProperties, Channel, Connection, Consumer,
    options::QueueDeclareOptions,
    types::{AMQPValue, FieldTable},
};
use redis::{AsyncCommands, aio::MultiplexedConnection};
use serde_json::json;
use sqlx::{Executor, MySqlConnection};
use tokio::sync::Mutex;

use super::server::Server;
use crate::{
    crowd::{Crowd, Lane, Visit, Wave},
    experiments::scratch::{Scratch, connect_redis, statement},
    message::Call,
    plan::Plan,
    report::Report,
    tally::SharedTally,
    usage::Usage,
    watch::{self, Books},
};

/// More only queue for the row's lock.
const CONSUMERS: usize = 8;
const PREFETCH: u16 = 256;
const PERSISTENT: u8 = 2;

#[derive(Clone)]
pub struct Textbook {
    pub redis_url: String,
    pub amqp_url: String,
    pub database_url: String,
}

#[derive(Clone)]
struct Front {
    /// Of the counter and of the queue.
    name: Arc<str>,
    redis: MultiplexedConnection,
    channel: Channel,
    _connections: Arc<[Connection; 2]>,
}

impl Textbook {
    pub async fn run(&self, plan: Plan) -> anyhow::Result<Report> {
        let scratch = Scratch::create(&self.database_url).await?;
        let report = crate::interrupt::unless_interrupted(self.sell(plan, &scratch)).await;
        let removed = async {
            connect_redis(&self.redis_url).await?.del::<_, ()>(&scratch.name).await?;
            let (_connection, channel) = self.channel().await?;
            anyhow::Ok(
                channel.queue_delete(scratch.name.as_str().into(), Default::default()).await?,
            )
        };
        let removed = removed.await.and(scratch.remove().await);
        report.and_then(|report| removed.map(|()| report))
    }

    async fn channel(&self) -> anyhow::Result<(Connection, Channel)> {
        let uri = self.amqp_url.parse().ok().context("it is not a valid AMQP URL")?;
        let connection = Connection::connect_uri(uri, Default::default())
            .await
            .context("connecting to RabbitMQ")?;
        let channel = connection.create_channel().await?;
        Ok((connection, channel))
    }

    async fn sell(&self, plan: Plan, scratch: &Scratch) -> anyhow::Result<Report> {
        scratch.restock(&[plan.stock as i64]).await?;
        let server = Server::start(self.clone().serve(scratch.clone(), plan.stock)).await?;
        let (mut crowd, tally) =
            (Crowd::connect(&[server.target()?], plan.connections).await?, SharedTally::default());
        let driving = crowd.drive(
            Arc::new(Buy),
            Wave { label: "running", visitors: plan.buyers, rate: plan.rate },
            &tally,
        );
        let books = Deducted {
            scratch,
            stock: plan.stock as i64,
            connection: scratch.connect().await?.into(),
        };
        let watched =
            watch::watch(driving, &tally, books, Usage::of_local_processes(true)?).await?;

        let (orders, left) = scratch.count().await?;
        let audit = json!({
            "stock": plan.stock, "available": left, "held": orders, "at_rest": true,
            "consistent": orders + left == plan.stock as i64, "problems": [],
        });
        Ok(Report::new(plan, None, &tally.lock(), watched, vec![audit]))
    }

    async fn serve(self, scratch: Scratch, stock: usize) -> anyhow::Result<Router> {
        let (name, mut redis) = (scratch.name.as_str(), connect_redis(&self.redis_url).await?);
        redis.set::<_, _, ()>(name, stock).await?;
        let ((publishing, channel), (consuming, inbox)) =
            (self.channel().await?, self.channel().await?);
        let mut arguments = FieldTable::default();
        arguments.insert("x-queue-type".into(), AMQPValue::LongString("quorum".into()));
        channel
            .queue_declare(
                name.into(),
                QueueDeclareOptions { durable: true, ..Default::default() },
                arguments,
            )
            .await?;
        channel.confirm_select(Default::default()).await?;
        inbox.basic_qos(PREFETCH, Default::default()).await?;
        for _ in 0..CONSUMERS {
            let messages = inbox
                .basic_consume(name.into(), "".into(), Default::default(), Default::default())
                .await?;
            tokio::spawn(commit_each(messages, scratch.connect().await?, scratch.clone()));
        }
        let front = Front {
            name: name.into(),
            redis,
            channel,
            _connections: Arc::new([publishing, consuming]),
        };
        let answer = async |State(front), buyer| {
            buy(front, buyer).await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
        };
        Ok(Router::new().route("/orders", post(answer)).with_state(front))
    }
}

async fn buy(mut front: Front, buyer: Bytes) -> anyhow::Result<(StatusCode, &'static str)> {
    if front.redis.decr::<_, _, i64>(&*front.name, 1).await? < 0 {
        return Ok((StatusCode::CONFLICT, r#"{"code":"sold_out"}"#));
    }
    let properties = BasicProperties::default().with_delivery_mode(PERSISTENT);
    let sent = front.channel.basic_publish(
        "".into(),
        (*front.name).into(),
        Default::default(),
        &buyer,
        properties,
    );
    ensure!(sent.await?.await?.is_ack(), "RabbitMQ refused the message");
    Ok((StatusCode::ACCEPTED, r#"{"status":"queued"}"#))
}

/// A consumer that fails leaves orders uncommitted, and so fails the run.
async fn commit_each(
    mut messages: Consumer,
    mut mysql: MySqlConnection,
    scratch: Scratch,
) -> anyhow::Result<()> {
    while let Some(message) = messages.next().await.transpose()? {
        let buyer: i64 = std::str::from_utf8(&message.data)?.parse()?;
        mysql.execute("BEGIN").await?;
        mysql.execute(scratch.insert_orders(&[buyer])).await?;
        let taken = mysql.execute(scratch.take_unit(0)).await?.rows_affected();
        mysql.execute(if taken == 1 { "COMMIT" } else { "ROLLBACK" }).await?;
        message.ack(Default::default()).await?;
    }
    Ok(())
}

struct Buy;

impl Visit for Buy {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let answer = lane.send(Call::post("/orders", &number.to_string())).await?;
        lane.tally.lock().purchase(&answer, due).map(drop)
    }
}

struct Deducted<'a> {
    scratch: &'a Scratch,
    stock: i64,
    connection: Mutex<MySqlConnection>,
}

impl Books for Deducted<'_> {
    async fn count(&self) -> anyhow::Result<(u64, Option<u64>)> {
        let query = statement(format!("SELECT units FROM {}_stock", self.scratch.name));
        let left: i64 =
            sqlx::Row::try_get(&self.connection.lock().await.fetch_one(query).await?, 0)?;
        Ok(((self.stock - left).try_into()?, None))
    }
}
