//! A TCP proxy in front of a server, to take it away or freeze it.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
};
use url::Url;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Up,
    Cut,
    Frozen,
}

pub struct Proxy {
    /// The server's URL, through the proxy.
    pub url: String,
    link: watch::Sender<Link>,
    requests: Arc<AtomicUsize>,
}

impl Proxy {
    pub async fn to(server_url: &str) -> Self {
        let mut url = Url::parse(server_url).unwrap();
        let server_port = url.port().unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let (link, state) = watch::channel(Link::Up);
        let requests = Arc::<AtomicUsize>::default();
        let counter = requests.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, server_port, state.clone(), counter.clone()));
            }
        });
        Self { url: url.into(), link, requests }
    }

    pub fn cut(&self) {
        self.link.send_replace(Link::Cut);
    }

    /// Connections stay open, and nothing passes.
    pub fn freeze(&self) {
        self.link.send_replace(Link::Frozen);
    }

    pub fn mend(&self) {
        self.link.send_replace(Link::Up);
    }

    /// How often clients have written to the server.
    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::Relaxed)
    }
}

async fn relay(
    mut client: TcpStream,
    port: u16,
    link: watch::Receiver<Link>,
    requests: Arc<AtomicUsize>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let (mut cut, replies) = (link.clone(), AtomicUsize::default());
    tokio::select! {
        biased;
        _ = cut.wait_for(|link| *link == Link::Cut) => Ok(()),
        ended = pump(from_client, to_server, link.clone(), &requests) => ended,
        ended = pump(from_server, to_client, link, &replies) => ended,
    }
}

async fn pump(
    mut from: impl AsyncReadExt + Unpin,
    mut to: impl AsyncWriteExt + Unpin,
    mut link: watch::Receiver<Link>,
    writes: &AtomicUsize,
) -> io::Result<()> {
    let mut buffer = vec![0; 65_536];
    loop {
        let length = from.read(&mut buffer).await?;
        if length == 0 || link.wait_for(|link| *link == Link::Up).await.is_err() {
            return Ok(());
        }
        writes.fetch_add(1, Ordering::Relaxed);
        to.write_all(&buffer[..length]).await?;
    }
}
