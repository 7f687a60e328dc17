//! Listening sockets, and HTTP served on them.

use std::{io, time::Duration};

use anyhow::{Context, anyhow};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::retry;

/// A crowd connects in one instant. The kernel lowers this to `net.core.somaxconn`.
const LISTEN_BACKLOG: u32 = 65_535;
/// Also the longest wait for a kept-alive connection's next request, so it exceeds the 60 s for
/// which proxies usually keep theirs.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
/// A client that has sent half a request must not hold up a stop.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// Listens on `host:port`. `setting` is what the user changes if that fails.
pub async fn listen(address: &str, setting: &str) -> anyhow::Result<TcpListener> {
    let bind = async {
        let mut candidates = tokio::net::lookup_host(address).await?;
        let resolved = candidates.next().context("the name has no address")?;
        let socket = if resolved.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        match socket.bind(resolved).and_then(|()| socket.listen(LISTEN_BACKLOG)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                Err(anyhow!("the port is in use by another program"))
            }
            other => Ok(other?),
        }
    };
    bind.await.with_context(|| format!("cannot listen on {address} ({setting})"))
}

/// Serves until `stop`, then answers the requests in flight and closes every connection.
pub async fn serve_http(listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let (connections, closing) = (TaskTracker::new(), CancellationToken::new());
    let accept = async {
        loop {
            let (stream, _) = retry::until_ok("a free socket", || listener.accept()).await;
            connections.spawn(serve_connection(stream, router.clone(), closing.child_token()));
        }
    };
    tokio::select! {
        () = accept => {}
        () = stop => {}
    }
    drop(listener);
    closing.cancel();
    connections.close();
    connections.wait().await;
}

/// A broken connection is the client's business, so errors are not reported.
async fn serve_connection(stream: TcpStream, router: Router, closing: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    tokio::pin!(connection);
    if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = tokio::time::timeout(DRAIN_TIMEOUT, connection).await;
    }
}
