use std::{net::SocketAddr, sync::Arc};

use axum::{Router, serve::ListenerExt};
use tokio::runtime::Runtime;

use crate::connection::Target;

/// A server on loopback with threads of its own, as many as a gateway has.
pub struct Server {
    runtime: Option<Runtime>,
    address: SocketAddr,
}

impl Server {
    /// `build` runs on those threads, and so does whatever it spawns.
    pub async fn start<F>(build: F) -> anyhow::Result<Self>
    where
        F: Future<Output = anyhow::Result<Router>> + Send + 'static,
    {
        let runtime = Runtime::new()?;
        let started = runtime.spawn(async {
            let (router, listener) =
                (build.await?, seckill_platform::net::listen("127.0.0.1:0", "a baseline").await?);
            let address = listener.local_addr()?;
            let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
            tokio::spawn(axum::serve(listener, router).into_future());
            anyhow::Ok(address)
        });
        let mut server = Self { runtime: Some(runtime), address: ([0; 4], 0).into() };
        server.address = started.await??;
        Ok(server)
    }

    pub fn target(&self) -> anyhow::Result<Arc<Target>> {
        Target::new(&format!("http://{}", self.address))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
