//! Ends a connection whose client has gone quiet. hyper has one limit for an idle connection and a
//! half-sent head, and none for a client that stops reading.

use std::{
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    task::{Context, Poll},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

/// From a request's first byte to the end of its head.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the 60 s for which proxies usually keep their connections.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);
const LOOK_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Stage {
    /// Writing an answer, or waiting for the next request.
    Idle,
    Head,
    /// Handlers have limits of their own.
    Handling,
}

/// The stage in the lowest two bits, and above them a count of steps, so that no request reads a clock.
#[derive(Clone, Default)]
pub struct Watchdog(Arc<AtomicU32>);

impl Watchdog {
    pub fn enter(&self, stage: Stage) {
        self.0.store((self.0.load(Relaxed) & !3).wrapping_add(4) | stage as u32, Relaxed);
    }

    fn is_at(&self, stage: Stage) -> bool {
        self.0.load(Relaxed) & 3 == stage as u32
    }

    pub async fn out_of_patience(self) {
        let (mut seen, mut still_for) = (self.0.load(Relaxed), Duration::ZERO);
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let before = std::mem::replace(&mut seen, self.0.load(Relaxed));
            still_for = if seen == before { still_for + LOOK_EVERY } else { Duration::ZERO };
            let limit = if self.is_at(Stage::Head) { HEAD_TIMEOUT } else { IDLE_TIMEOUT };
            if still_for >= limit && !self.is_at(Stage::Handling) {
                return;
            }
        }
    }
}

pub struct Watched {
    pub stream: TcpStream,
    pub watchdog: Watchdog,
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if read.is_ready() && self.watchdog.is_at(Stage::Idle) {
            self.watchdog.enter(Stage::Head);
        }
        read
    }
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write(context, bytes);
        if written.is_ready() && !self.watchdog.is_at(Stage::Handling) {
            self.watchdog.enter(Stage::Idle);
        }
        written
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
