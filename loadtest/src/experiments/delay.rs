//! A relay that makes a server seem further away.

use std::{io, time::Duration};

use anyhow::Context;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use url::Url;

/// Gives `url` by way of the relay, which runs until the tasks are dropped.
pub async fn delayed(url: &str, round_trip: Duration) -> anyhow::Result<(String, JoinSet<()>)> {
    let mut url = Url::parse(url)?;
    let server = format!(
        "{}:{}",
        url.host_str().context("the URL names no host")?,
        url.port().unwrap_or(3306)
    );
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    url.set_host(Some("127.0.0.1"))?;
    url.set_port(Some(listener.local_addr()?.port())).ok().context("the URL takes no port")?;
    let mut tasks = JoinSet::new();
    tasks.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client, server.clone(), round_trip));
        }
    });
    Ok((url.into(), tasks))
}

async fn relay(mut client: TcpStream, server: String, delay: Duration) -> io::Result<()> {
    let mut server = TcpStream::connect(server).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, mut to_client), (mut from_server, to_server)) =
        (client.split(), server.split());
    tokio::select! {
        ended = hold_back(from_client, to_server, delay) => ended,
        ended = tokio::io::copy(&mut from_server, &mut to_client) => ended.map(drop),
    }
}

/// Requests carry all of the delay: timers tick in milliseconds, and two would round up twice.
async fn hold_back(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    delay: Duration,
) -> io::Result<()> {
    let mut buffer = vec![0; 65_536];
    while let length @ 1.. = from.read(&mut buffer).await? {
        tokio::time::sleep(delay).await;
        to.write_all(&buffer[..length]).await?;
    }
    Ok(())
}
