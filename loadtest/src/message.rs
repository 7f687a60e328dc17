//! Requests and answers, as bytes.

use std::mem::MaybeUninit;

use bytes::{Bytes, BytesMut};
use http::{HeaderMap, HeaderName, StatusCode};
use httparse::{ParserConfig, Response, Status};

const MAX_HEADERS: usize = 64;

#[derive(Default)]
pub struct Call<'a> {
    pub path: &'a str,
    /// With one it is a POST, and otherwise a GET.
    pub body: Option<&'a str>,
    pub bearer: Option<&'a str>,
    pub headers: &'a [(&'a str, &'a str)],
}

impl<'a> Call<'a> {
    pub fn get(path: &'a str) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn post(path: &'a str, body: &'a str) -> Self {
        Self { body: Some(body), ..Self::get(path) }
    }

    pub fn by(self, token: &'a str) -> Self {
        Self { bearer: Some(token), ..self }
    }

    pub fn write(&self, host: &str, into: &mut BytesMut) {
        let mut put =
            |parts: &[&str]| parts.iter().for_each(|part| into.extend_from_slice(part.as_bytes()));
        put(&[
            if self.body.is_some() { "POST " } else { "GET " },
            self.path,
            " HTTP/1.1\r\nhost: ",
            host,
        ]);
        self.bearer.inspect(|token| put(&["\r\nauthorization: Bearer ", token]));
        self.headers.iter().for_each(|(name, value)| put(&["\r\n", name, ": ", value]));
        if let Some(body) = self.body {
            put(&[
                "\r\ncontent-type: application/json\r\ncontent-length: ",
                &body.len().to_string(),
            ]);
        }
        put(&["\r\n\r\n", self.body.unwrap_or_default()]);
    }
}

#[derive(Clone)]
pub struct Answer {
    pub status: StatusCode,
    pub head: Bytes,
    pub body: Bytes,
}

impl Answer {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        format!("{}: {}", self.status, String::from_utf8_lossy(&self.body))
    }

    pub fn headers(&self) -> anyhow::Result<HeaderMap> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut response = Response::new(&mut headers);
        response.parse(&self.head)?;
        response
            .headers
            .iter()
            .map(|each| Ok((HeaderName::try_from(each.name)?, each.value.try_into()?)))
            .collect()
    }
}

/// What a head says about reading the rest.
pub struct Framing {
    pub status: StatusCode,
    pub head_bytes: usize,
    /// `None` if it comes in chunks.
    pub body_bytes: Option<usize>,
    pub closes: bool,
}

impl Framing {
    /// `None` if the head is not whole yet.
    pub fn of(bytes: &[u8]) -> anyhow::Result<Option<Self>> {
        let (mut response, mut headers) =
            (Response::new(&mut []), [const { MaybeUninit::uninit() }; MAX_HEADERS]);
        let parsed = ParserConfig::default().parse_response_with_uninit_headers(
            &mut response,
            bytes,
            &mut headers,
        )?;
        let Status::Complete(head_bytes) = parsed else { return Ok(None) };
        let header = |name| {
            response
                .headers
                .iter()
                .find(|each| each.name.eq_ignore_ascii_case(name))
                .map(|each| each.value)
        };
        let body_bytes = match header("content-length") {
            Some(length) => Some(std::str::from_utf8(length)?.parse()?),
            None => header("transfer-encoding").is_none().then_some(0),
        };
        let closes = header("connection").is_some_and(|value| value.eq_ignore_ascii_case(b"close"));
        Ok(Some(Self {
            status: StatusCode::from_u16(response.code.unwrap_or(0))?,
            head_bytes,
            body_bytes,
            closes,
        }))
    }
}
