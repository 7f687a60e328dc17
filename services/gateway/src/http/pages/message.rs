//! A page that is written for one reader: an order from its link, a form from a mail, a failure.

use std::sync::Arc;

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, StatusCode, Uri, header, request::Parts},
    response::{Html, IntoResponse, Response},
};
use seckill_text::language::Language;

use super::{
    site::{ShopLayout, Site},
    state::PageState,
    words,
};
use crate::http::{extract::accepted_language, problem::Problem};

#[derive(Template)]
#[template(path = "shop/message.html")]
pub struct Page {
    reader: Reader,
    title: String,
    pub(super) status: StatusCode,
    pub(super) paragraphs: Vec<String>,
    pub(super) facts: Vec<(String, String)>,
    /// Each with its picture.
    pub(super) codes: Vec<(String, String)>,
    pub(super) link: Option<(&'static str, String)>,
    /// Further links, each with its label.
    pub(super) papers: Vec<(&'static str, String)>,
    /// Whether a script adds the order's details and its ways to pay.
    pub(super) has_checkout: bool,
    /// Posts to the page's own address.
    pub(super) button: Option<&'static str>,
    pub(super) password_prompt: Option<&'static str>,
}

/// In the browser's language.
#[derive(Clone)]
pub struct Reader(pub(super) Language, pub(super) Arc<Site>);

impl FromRequestParts<PageState> for Reader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &PageState) -> Result<Self, Problem> {
        Ok(Self::of(&parts.headers, &state.sites.current()))
    }
}

impl Reader {
    pub(super) fn of(headers: &HeaderMap, site: &Arc<Site>) -> Self {
        Self(Language::of(accepted_language(headers)), site.clone())
    }

    pub(super) fn say(&self, id: &'static str) -> &'static str {
        self.0.say(id)
    }

    pub(super) fn page(&self, title: &str, lead: &str) -> Page {
        Page {
            reader: self.clone(),
            status: StatusCode::OK,
            title: title.to_owned(),
            paragraphs: vec![lead.to_owned()],
            facts: Vec::new(),
            codes: Vec::new(),
            link: None,
            papers: Vec::new(),
            has_checkout: false,
            button: None,
            password_prompt: None,
        }
    }

    pub(super) fn respond(
        &self,
        status: StatusCode,
        title: &str,
        script: &str,
        main: String,
    ) -> Response {
        let Self(language, site) = self;
        let layout =
            ShopLayout { site, title, script, language: Some(*language), preview: None, main };
        site.guard((status, Html(words::fill_in(&layout.to_string(), *language))).into_response())
    }

    pub(super) fn failure(&self, problem: impl Into<Problem>) -> Page {
        let problem = problem.into();
        let lead = if problem.is_temporary() {
            self.say("we-are-busy")
        } else {
            self.say("link-not-valid")
        };
        let mut page = self.page(self.say("that-did-not-work-text"), lead).leading_home();
        page.status = problem.status();
        page
    }
}

impl Page {
    pub(super) fn leading_home(self) -> Self {
        Self { link: Some((self.reader.say("see-what-on-sale"), "/".into())), ..self }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let script = if self.has_checkout { "shop/linked-order.js" } else { "shop/frame.js" };
        self.reader.respond(self.status, &self.title, script, self.to_string())
    }
}

/// A page for a person, and a problem for a program.
pub async fn not_found(reader: Reader, uri: Uri, headers: HeaderMap) -> Response {
    let wants_page =
        headers.get(header::ACCEPT).is_some_and(|types| types.as_bytes().starts_with(b"text/html"));
    let problem = Problem::not_found("route");
    if wants_page && !uri.path().starts_with("/api/") {
        reader.failure(problem).into_response()
    } else {
        problem.into_response()
    }
}
