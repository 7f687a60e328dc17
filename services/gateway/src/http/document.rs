//! The OpenAPI document: what the handlers state, and the parts that none of them does.

use axum::http::{Method, StatusCode};
use seckill_api::{OrderWebhook, ProblemBody};
use utoipa::{
    OpenApi as _,
    openapi::{
        Content, KnownFormat, ObjectBuilder, OpenApi, Paths, Ref, RefOr, Required, ResponseBuilder,
        Schema, SchemaFormat, Type,
        path::Operation,
        security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
    },
};

use super::problem::PROBLEM_JSON;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "seckill",
        description = "Ids are strings. Money is an integer in the currency's minor unit. Times are \
            RFC 3339, with any offset in and UTC out. Errors are `application/problem+json` with a \
            stable `code`. A purchase that got a 503 or no answer is safe to send again."
    ),
    components(schemas(ProblemBody, OrderWebhook))
)]
struct Document;

#[derive(utoipa::OpenApi)]
#[openapi(paths(order_event))]
struct Webhooks;

/// Something has happened to an order.
///
/// It is sent to `SECKILL_WEBHOOK_URL` at least once, and signed as Standard Webhooks describes.
#[utoipa::path(
    post, path = "order", tag = "webhooks", request_body = OrderWebhook,
    params(
        ("webhook-id" = String, Header, description = "The same in every try."),
        ("webhook-timestamp" = i64, Header, description = "Of this try, in Unix seconds."),
        ("webhook-signature" = String, Header),
    ),
    responses(
        (status = "2XX", description = "It is taken."),
        (status = 410, description = "It is not sent again."),
        (status = "default", description = "It is sent again later."),
    ),
)]
#[expect(dead_code, reason = "the shop implements it")]
fn order_event() {}

/// What one handler's `#[utoipa::path]` says.
pub struct Description {
    pub schemas: Vec<(String, RefOr<Schema>)>,
    pub paths: Paths,
}

impl Description {
    pub fn method_and_path(&self) -> Option<(Method, String)> {
        let (path, item) = self.paths.paths.iter().next()?;
        let operations = [
            (Method::GET, &item.get),
            (Method::POST, &item.post),
            (Method::PUT, &item.put),
            (Method::PATCH, &item.patch),
            (Method::DELETE, &item.delete),
        ];
        let (method, _) = operations.into_iter().find(|(_, operation)| operation.is_some())?;
        Some((method, path.clone()))
    }
}

pub fn of(descriptions: Vec<Description>) -> OpenApi {
    let mut document = Document::openapi();
    for Description { schemas, paths } in descriptions {
        document.paths.merge(paths);
        document.components.get_or_insert_default().schemas.extend(schemas);
    }
    complete(&mut document);
    document.webhooks = Some(Webhooks::openapi().paths);
    document
}

fn complete(document: &mut OpenApi) {
    let components = document.components.get_or_insert_default();
    for (name, description) in [
        ("buyer", "A session token, or a JWT from the shop."),
        (
            "operator",
            "SECKILL_ADMIN_TOKEN, or a named operator's token. Support gets 403 `read_only` for a change.",
        ),
    ] {
        let scheme =
            HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(description));
        components.add_security_scheme(name, SecurityScheme::Http(scheme.build()));
    }
    let may_be_empty = |schema: &RefOr<Schema>| {
        let schema = match schema {
            RefOr::Ref(reference) => reference
                .ref_location
                .rsplit('/')
                .next()
                .and_then(|name| components.schemas.get(name)),
            inline => Some(inline),
        };
        matches!(schema, Some(RefOr::T(Schema::Object(object))) if object.required.is_empty())
    };
    let operations = document.paths.paths.values_mut().flat_map(|path| {
        [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete]
    });
    for operation in operations.flatten() {
        add_errors(operation);
        describe_responses(operation);
        // No body counts as the empty object.
        let Some(RefOr::T(body)) = &mut operation.request_body else { continue };
        // Generators know no way to send CSV or JPEG, and an upload's type is not looked at.
        if !body.content.contains_key("application/json") {
            let file = ObjectBuilder::new()
                .schema_type(Type::String)
                .format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)));
            body.content
                .entry("application/octet-stream".into())
                .or_insert(Content::new(Some(file)).into());
        }
        let mut schemas = body.content.values().filter_map(|content| match content {
            RefOr::T(content) => content.schema.as_ref(),
            RefOr::Ref(_) => None,
        });
        if schemas.any(may_be_empty) {
            body.required = Some(Required::False);
        }
    }
}

/// Adds the errors that any route may give, and gives every error its body.
fn add_errors(operation: &mut Operation) {
    let common = "400 or 422 `invalid_request`, 401 `unauthenticated`, 404 `not_found`, \
                  413 `too_large`, or 429 `rate_limited` and 503 `unavailable` with `Retry-After`.";
    let responses = &mut operation.responses.responses;
    responses.insert("default".into(), ResponseBuilder::new().description(common).build().into());
    for (status, response) in responses {
        if let RefOr::T(response) = response
            && !status.starts_with(['2', '3'])
        {
            let content = Content::new(Some(Ref::from_schema_name("Problem")));
            response.content.insert(PROBLEM_JSON.into(), content.into());
        }
    }
}

/// OpenAPI requires a description, and generators refuse a document that lacks one.
fn describe_responses(operation: &mut Operation) {
    for (status, response) in &mut operation.responses.responses {
        if let RefOr::T(response) = response
            && response.description.is_empty()
        {
            let reason =
                status.parse().ok().and_then(|status: StatusCode| status.canonical_reason());
            response.description = reason.unwrap_or(status).into();
        }
    }
}
