//! Listening sockets, and HTTP served on them.

mod server;
mod watchdog;

use std::io;

use anyhow::{Context, anyhow};
pub use server::{ConnectionLimit, Site, serve_http};
use tokio::net::{TcpListener, TcpSocket};

/// A crowd connects in one instant. The kernel lowers this to `net.core.somaxconn`.
const LISTEN_BACKLOG: u32 = 65_535;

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
