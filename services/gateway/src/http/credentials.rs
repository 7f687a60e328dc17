//! How a request says whose it is: programs send a bearer token, and our own pages a cookie.

use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, Method, header};

use super::problem::{Answer, Problem};
use crate::app::{App, identity::Credential};

/// No form can send it, and CORS allows it to no other origin.
const FROM_OUR_PAGE: &str = "x-seckill-page";

pub struct Cookie {
    name: &'static str,
    attributes: &'static str,
}

pub const BUYER: Cookie =
    Cookie { name: "seckill_buyer", attributes: "Path=/api/v1; HttpOnly; SameSite=Lax" };
pub const OPERATOR: Cookie =
    Cookie { name: "seckill_operator", attributes: "Path=/api/v1; HttpOnly; SameSite=Strict" };

/// While the browser is at an OpenID Connect provider.
pub const FLOW: Cookie =
    Cookie { name: "seckill_flow", attributes: "Path=/sign-in; HttpOnly; SameSite=Lax" };
/// An identity that waits for a code from a mail.
pub const UNCONFIRMED: Cookie =
    Cookie { name: "seckill_identity", attributes: "Path=/api/v1; HttpOnly; SameSite=Strict" };

pub type SetCookie = [(HeaderName, String); 1];

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// A browser sends cookies along whichever site has caused the request.
pub fn require_our_page(headers: &HeaderMap) -> Answer<()> {
    let is_same_origin = text(headers, "sec-fetch-site").is_none_or(|site| site == "same-origin");
    if headers.contains_key(FROM_OUR_PAGE) && is_same_origin {
        return Ok(());
    }
    Err(Problem::forbidden(
        "cross_site",
        "a cookie counts only from this site's own pages, which send `X-Seckill-Page`",
    ))
}

/// Whether the browser has reached us through a proxy that ends TLS. Lying only harms the liar.
pub fn is_behind_tls(app: &App, headers: &HeaderMap) -> bool {
    let origin = text(headers, "origin").filter(|origin| *origin != "null");
    text(headers, "x-forwarded-proto").is_some_and(|scheme| scheme.starts_with("https"))
        || origin.or(app.public_url.as_deref()).is_some_and(|url| url.starts_with("https:"))
}

impl Cookie {
    pub fn value<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        // As bytes, since a neighbouring site's cookie may not be ASCII.
        let mut pairs = headers
            .get_all(header::COOKIE)
            .iter()
            .flat_map(|list| list.as_bytes().split(|byte| *byte == b';'));
        let value = pairs.find_map(|pair| {
            pair.trim_ascii().strip_prefix(self.name.as_bytes())?.strip_prefix(b"=")
        });
        std::str::from_utf8(value?).ok()
    }

    /// The bearer token if there is one, or else this cookie.
    pub fn credential<'a>(
        &self,
        method: &Method,
        headers: &'a HeaderMap,
    ) -> Answer<Credential<'a>> {
        let authorization = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        if let Some((_, token)) =
            authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        {
            return Ok(Credential::Bearer(token.trim()));
        }
        let value = self
            .value(headers)
            .ok_or(Problem::unauthenticated("send `Authorization: Bearer` with a token"))?;
        if !method.is_safe() {
            require_our_page(headers)?;
        }
        Ok(Credential::Cookie(value))
    }

    pub fn set(&self, value: &str, lasts: Duration, app: &App, request: &HeaderMap) -> SetCookie {
        let secure = if is_behind_tls(app, request) { "; Secure" } else { "" };
        [(
            header::SET_COOKIE,
            format!(
                "{}={value}; Max-Age={}; {}{secure}",
                self.name,
                lasts.as_secs(),
                self.attributes
            ),
        )]
    }

    pub fn clear(&self, app: &App, request: &HeaderMap) -> SetCookie {
        self.set("", Duration::ZERO, app, request)
    }
}

pub fn buyer_token<'a>(method: &Method, headers: &'a HeaderMap) -> Answer<&'a str> {
    BUYER
        .credential(method, headers)
        .map(|(Credential::Bearer(token) | Credential::Cookie(token))| token)
}
