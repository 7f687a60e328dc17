//! One multiplexed Redis connection, replaced whenever it fails. The crate's own manager keeps a
//! connection that has frozen, or whose server has become a replica.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use redis::{
    AsyncConnectionConfig, Client, Cmd, FromRedisValue, IntoConnectionInfo, RedisError,
    RedisResult, aio::MultiplexedConnection, io::tcp::TcpSettings,
};
use seckill_platform::{lifecycle::Lifecycle, retry};
use tokio::sync::watch;

use crate::Unavailable;

/// A buyer hears within a second that Redis is away.
const RESPONSE_TIMEOUT: Duration = Duration::from_millis(800);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const PING_EVERY: Duration = Duration::from_secs(1);
const SUMMARY: &str = "Redis cannot answer";

pub struct RedisServer(Client);

impl RedisServer {
    pub fn new(url: &str) -> anyhow::Result<Self> {
        let info = url.into_connection_info().ok().context("it is not a valid Redis URL")?;
        Ok(Self(Client::open(info.set_tcp_settings(TcpSettings::default().set_nodelay(true)))?))
    }

    /// Connects in the background.
    pub fn connect(self, lifecycle: &Lifecycle) -> RedisLink {
        let link = RedisLink(watch::Sender::new(None));
        lifecycle.spawn_worker("Redis connection", link.clone().keep_connected(self.0));
        link
    }
}

#[derive(Clone)]
pub struct RedisLink(watch::Sender<Option<Arc<MultiplexedConnection>>>);

impl RedisLink {
    pub async fn connected(&self) {
        let _ = self.0.subscribe().wait_for(Option::is_some).await;
    }

    /// After an error the commands may or may not have run.
    pub(crate) async fn run<T, F: Future<Output = RedisResult<T>>>(
        &self,
        commands: impl FnOnce(MultiplexedConnection) -> F,
    ) -> Result<T, Unavailable> {
        let current = self.0.borrow().clone();
        let used = current.ok_or_else(|| Unavailable::new(SUMMARY, "not connected"))?;
        commands((*used).clone()).await.map_err(|error| {
            if needs_new_connection(&error) {
                self.0.send_if_modified(|now| now.take_if(|now| Arc::ptr_eq(now, &used)).is_some());
            }
            Unavailable::new(SUMMARY, error)
        })
    }

    pub(crate) async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, Unavailable> {
        self.run(|mut redis| async move { command.query_async(&mut redis).await }).await
    }

    async fn keep_connected(self, client: Client) {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(CONNECT_TIMEOUT))
            .set_response_timeout(Some(RESPONSE_TIMEOUT));
        let mut changes = self.0.subscribe();
        loop {
            let connect = || async {
                ping(client.get_multiplexed_async_connection_with_config(&config).await?).await
            };
            self.0.send_replace(Some(Arc::new(retry::until_ok("Redis", connect).await)));
            while tokio::time::timeout(PING_EVERY, changes.wait_for(Option::is_none)).await.is_err()
            {
                let _ = self.run(ping).await;
            }
        }
    }
}

async fn ping(mut connection: MultiplexedConnection) -> RedisResult<MultiplexedConnection> {
    redis::cmd("PING").exec_async(&mut connection).await?;
    Ok(connection)
}

fn needs_new_connection(error: &RedisError) -> bool {
    error.is_io_error() || error.is_unrecoverable_error() || error.code() == Some("READONLY")
}
