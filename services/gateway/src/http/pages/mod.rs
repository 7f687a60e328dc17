//! The pages that links in mails lead to. Each link carries its own proof, so none needs a sign-in.

mod account;
mod order;

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, header, request::Parts},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use seckill_platform::{language::Language, links};

use super::{App, extract::accepted_language, problem::Problem};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
/// Put before an order's path.
pub const SANDBOX: &str = "/sandbox";

pub fn routes(has_sandbox: bool) -> Router<Arc<App>> {
    let order = "/sales/{sale}/orders/{order}";
    let routes = Router::new()
        .route(order, get(order::show))
        .route(links::VERIFY_EMAIL_PATH, get(account::offer_verification).post(account::verify))
        .route(links::RESET_PASSWORD_PATH, get(account::offer_reset).post(account::reset));
    if has_sandbox {
        return routes.route(
            &format!("{SANDBOX}{order}"),
            get(order::offer_sandbox).post(order::pay_in_sandbox),
        );
    }
    routes
}

#[derive(Template)]
#[template(path = "page.html")]
pub struct Page {
    status: StatusCode,
    language: Language,
    title: String,
    paragraphs: Vec<String>,
    facts: Vec<(&'static str, String)>,
    link: Option<(&'static str, String)>,
    /// Posts to the page's own address.
    button: Option<&'static str>,
    password_prompt: Option<&'static str>,
}

/// In the browser's language.
#[derive(Clone, Copy)]
pub struct Reader(Language);

impl<S: Sync> FromRequestParts<S> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Ok(Self::of(&parts.headers))
    }
}

impl Reader {
    fn of(headers: &HeaderMap) -> Self {
        Self(Language::of(accepted_language(headers)))
    }

    fn say(self, english: &'static str, chinese: &'static str) -> &'static str {
        self.0.pick(english, chinese)
    }

    fn page(self, title: &str, lead: &str) -> Page {
        Page {
            status: StatusCode::OK,
            language: self.0,
            title: title.to_owned(),
            paragraphs: vec![lead.to_owned()],
            facts: Vec::new(),
            link: None,
            button: None,
            password_prompt: None,
        }
    }

    fn failure(self, problem: &Problem) -> Page {
        let lead = if problem.status() == StatusCode::SERVICE_UNAVAILABLE {
            self.say("We are busy. Please try again in a moment.", "系统繁忙，请稍后再试。")
        } else {
            self.say("This link is not valid, or no longer is.", "链接无效或已失效。")
        };
        Page {
            status: problem.status(),
            ..self.page(self.say("That did not work", "操作未成功"), lead)
        }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        // The address holds a key, which must not reach the site that a link leads to.
        let headers =
            [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")];
        (self.status, headers, Html(self.render().unwrap_or_default())).into_response()
    }
}
