//! The limits on a request body's size and time. They are part of the body, so they hold whoever
//! reads it. Nothing is read before a handler asks, which it does after it has checked the token.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use axum::body::HttpBody;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::{Frame, SizeHint};
use tokio::time::Sleep;

use super::problem::Problem;

/// For every route that does not name a larger size.
pub const MAX_BODY_BYTES: usize = 256 * 1024;
/// An operator's upload that is too large is read to its end and thrown away. A client that is still
/// sending would otherwise see a broken pipe, and not the answer.
const MAX_DISCARDED_BYTES: usize = 256 << 20;
/// For the whole body, so that sending it a byte at a time gains nothing. Unit tests wait less.
const BODY_TIMEOUT: Duration = Duration::from_millis(if cfg!(test) { 50 } else { 10_000 });

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BodyError {
    #[error("the body must have at most {0} bytes")]
    TooLarge(usize),
    #[error("the body did not arrive whole and in time")]
    Incomplete,
}

/// axum boxes the error of the body that it wraps.
impl From<axum::Error> for BodyError {
    fn from(error: axum::Error) -> Self {
        error.into_inner().downcast().map_or(Self::Incomplete, |error| *error)
    }
}

impl From<BodyError> for Problem {
    fn from(error: BodyError) -> Self {
        match error {
            BodyError::TooLarge(max_bytes) => Self::too_large(max_bytes),
            BodyError::Incomplete => Self::malformed(error.to_string()),
        }
    }
}

pub struct LimitedBody<B> {
    body: B,
    max_bytes: usize,
    read_bytes: usize,
    /// Set at the first wait. A body nearly always comes with its head, and then needs no timer.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl<B> LimitedBody<B> {
    pub fn new(body: B, max_bytes: usize) -> Self {
        Self { body, max_bytes, read_bytes: 0, deadline: None }
    }
}

impl<B: HttpBody<Data = Bytes> + Unpin> HttpBody for LimitedBody<B> {
    type Data = Bytes;
    type Error = BodyError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BodyError>>> {
        loop {
            let too_large =
                (self.read_bytes > self.max_bytes).then_some(BodyError::TooLarge(self.max_bytes));
            if too_large.is_some()
                && (self.max_bytes <= MAX_BODY_BYTES || self.read_bytes > MAX_DISCARDED_BYTES)
            {
                return Poll::Ready(too_large.map(Err));
            }
            let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(context) else {
                let deadline =
                    self.deadline.get_or_insert_with(|| Box::pin(tokio::time::sleep(BODY_TIMEOUT)));
                return deadline
                    .as_mut()
                    .poll(context)
                    .map(|()| Some(Err(too_large.unwrap_or(BodyError::Incomplete))));
            };
            let frame = match frame {
                Some(Ok(frame)) => frame,
                Some(Err(_)) => {
                    return Poll::Ready(Some(Err(too_large.unwrap_or(BodyError::Incomplete))));
                }
                None => return Poll::Ready(too_large.map(Err)),
            };
            self.read_bytes += frame.data_ref().map_or(0, Bytes::len);
            if self.read_bytes <= self.max_bytes {
                return Poll::Ready(Some(Ok(frame)));
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// All of a limited body. One that comes in a single piece is not copied.
pub async fn read_body(
    mut body: impl HttpBody<Data = Bytes, Error: Into<BodyError>> + Unpin,
) -> Result<Bytes, BodyError> {
    let mut whole = Vec::new();
    while let Some(frame) = body.frame().await {
        let piece = frame.map_err(Into::into)?.into_data().unwrap_or_default();
        if whole.is_empty() && body.is_end_stream() {
            return Ok(piece);
        }
        whole.extend_from_slice(&piece);
    }
    Ok(whole.into())
}
