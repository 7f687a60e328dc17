//! HTTP on a listening socket.

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    response::Response,
};
use futures_util::{TryStreamExt, stream};
use http::{Request, header::CONTENT_LENGTH};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpStream},
};
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};
use tower::ServiceExt;

use super::watchdog::{Stage, Watchdog, Watched};
use crate::{metrics::Counter, retry};

const MAX_HEAD_BYTES: usize = 32 * 1024;
const PIECE_BYTES: u64 = 16 * 1024;
/// A client that has sent half a request must not hold up a stop.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
/// Connections past the limit that are being told so. Any more are just closed.
const MAX_TURNED_AWAY: usize = 128;
const TURN_AWAY_TIMEOUT: Duration = Duration::from_secs(1);
const FULL: &str = r#"{"title":"Service Unavailable","status":503,"code":"unavailable","detail":"the service has too many connections; try again in a moment"}"#;

pub trait Site: Send + Sync + 'static {
    fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
        peer: IpAddr,
    ) -> impl Future<Output = Response> + Send;
}

impl Site for Router {
    async fn answer(self: Arc<Self>, request: Request<Incoming>, _: IpAddr) -> Response {
        let Ok(response) = Router::clone(&self).oneshot(request.map(Body::new)).await;
        response
    }
}

#[derive(Clone)]
pub struct ConnectionLimit {
    pub most: usize,
    pub refused: Counter,
}

/// Serves until `stop`, then answers the requests in flight and closes every connection.
pub async fn serve_http(
    listener: TcpListener,
    site: Arc<impl Site>,
    limit: ConnectionLimit,
    stop: impl Future<Output = ()>,
) {
    let (connections, turned_away) = (TaskTracker::new(), TaskTracker::new());
    let closing = CancellationToken::new();
    let accept = async {
        loop {
            let (stream, peer) = retry::until_ok("a free socket", || listener.accept()).await;
            if connections.len() < limit.most {
                connections.spawn(serve_connection(
                    stream,
                    peer.ip(),
                    site.clone(),
                    closing.child_token(),
                ));
                continue;
            }
            limit.refused.inc();
            if turned_away.len() < MAX_TURNED_AWAY {
                turned_away.spawn(tokio::time::timeout(TURN_AWAY_TIMEOUT, turn_away(stream)));
            }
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

/// Closing with the request unread would reset the connection, and lose the answer.
async fn turn_away(mut stream: TcpStream) -> std::io::Result<u64> {
    let answer = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/problem+json\r\n\
         retry-after: 1\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{FULL}",
        FULL.len()
    );
    stream.peek(&mut [0]).await?;
    stream.write_all(answer.as_bytes()).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}

/// hyper copies each piece into the connection's buffer, which never shrinks again.
fn in_pieces(mut response: Response) -> Response {
    let Some(length @ PIECE_BYTES..) = response.body().size_hint().exact() else { return response };
    response.headers_mut().insert(CONTENT_LENGTH, length.into());
    let cut = |mut rest: Bytes| {
        let piece = move || {
            (!rest.is_empty())
                .then(|| Ok::<_, axum::Error>(rest.split_to(rest.len().min(PIECE_BYTES as usize))))
        };
        stream::iter(std::iter::from_fn(piece))
    };
    response.map(|body| Body::from_stream(body.into_data_stream().map_ok(cut).try_flatten()))
}

/// A broken connection is the client's business, so errors are not reported.
async fn serve_connection(
    stream: TcpStream,
    peer: IpAddr,
    site: Arc<impl Site>,
    closing: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let watchdog = &Watchdog::default();
    let service = service_fn(|request| {
        watchdog.enter(Stage::Handling);
        let site = site.clone();
        async move {
            let response = site.answer(request, peer).await;
            watchdog.enter(Stage::Idle);
            Ok::<_, Infallible>(in_pieces(response))
        }
    });
    let connection = http1::Builder::new()
        .header_read_timeout(None)
        .max_buf_size(MAX_HEAD_BYTES)
        // The buffer alone may grow past its limit in one read.
        .max_header_size(MAX_HEAD_BYTES)
        // Answers are small, and copying one costs less than a vectored write.
        .writev(false)
        .serve_connection(TokioIo::new(Watched { stream, watchdog: watchdog.clone() }), service);
    tokio::pin!(connection);
    // As a task of its own, it is polled only when it has news, and not with every request.
    let alarm = tokio::spawn(closing.run_until_cancelled_owned(watchdog.clone().out_of_patience()));
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        out_of_patience = AbortOnDropHandle::new(alarm) => if let Ok(Some(())) = out_of_patience { return },
    }
    connection.as_mut().graceful_shutdown();
    let _ = tokio::time::timeout(DRAIN_TIMEOUT, connection).await;
}
