//! The parts of a request, each refused with a problem that names what is wrong.

use std::sync::Arc;

use axum::{
    extract::{FromRequest, FromRequestParts, RawPathParams, Request, State},
    http::{HeaderMap, Uri, header, request::Parts},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use seckill_api::Id;
use seckill_domain::{
    CampaignId, ItemId, OrderId, SaleId,
    limits::{MAX_LOCALE_BYTES, MAX_PAGE},
};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use super::{
    body::read_body,
    credentials::{OPERATOR, buyer_token},
    problem::{Answer, Problem},
};
use crate::{
    app::{
        App, Visitor, find_sale,
        identity::SignedIn,
        limits::Origin,
        operator_session::{self, Access},
        orders::Proof,
        session,
    },
    sale::SaleRuntime,
};

const DEFAULT_PAGE: usize = 100;

pub type AppState = State<Arc<App>>;

impl FromRequestParts<Arc<App>> for SignedIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        Ok(session::buyer(app, buyer_token(&parts.method, &parts.headers)?).await?)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LinkKey {
    /// From the order's link in an e-mail, in place of signing in.
    key: Option<String>,
}

impl FromRequestParts<Arc<App>> for Proof {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        Ok(match Params::<LinkKey>::of(&parts.uri)?.0.key {
            Some(key) => Self::Link(key),
            None => Self::Buyer(SignedIn::from_request_parts(parts, app).await?.key),
        })
    }
}

/// An operator whose role allows the request, with the name that the log gives them.
pub struct Operator(pub String);

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let credential = OPERATOR.credential(&parts.method, &parts.headers)?;
        let access = if parts.method.is_safe() { Access::Read } else { Access::Change };
        Ok(Self(operator_session::authorize(app, credential, access).await?.name))
    }
}

/// An operator who may look at codes, and with `REDEEMS` also redeem them.
pub struct AtDoor<const REDEEMS: bool>(pub operator_session::Operator);

impl<const REDEEMS: bool> FromRequestParts<Arc<App>> for AtDoor<REDEEMS> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let credential = OPERATOR.credential(&parts.method, &parts.headers)?;
        let access = if REDEEMS { Access::RedeemCodes } else { Access::CheckCodes };
        Ok(Self(operator_session::authorize(app, credential, access).await?))
    }
}

/// What the router found for the path's `{name}`.
pub async fn path_part<T>(
    parts: &mut Parts,
    name: &str,
    parse: fn(&str) -> Option<T>,
) -> Option<T> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await.ok()?;
    parameters.iter().find(|(key, _)| *key == name).and_then(|(_, text)| parse(text))
}

fn id<T: From<Id>>(text: &str) -> Option<T> {
    Id::parse(text).map(Into::into)
}

fn text(text: &str) -> Option<String> {
    Some(text.to_owned())
}

/// A parameter that cannot be read names nothing, so it is a 404.
macro_rules! in_path {
    ($($extractor:ident($kind:ty) = $parse:ident of $name:literal, or no such $what:literal;)+) => {$(
        pub struct $extractor(pub $kind);

        impl<S: Sync> FromRequestParts<S> for $extractor {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
                path_part(parts, $name, $parse).await.map(Self).ok_or_else(|| Problem::not_found($what))
            }
        }
    )+};
}

in_path! {
    SaleInPath(SaleId) = id of "sale", or no such "sale";
    OrderInPath(OrderId) = id of "order", or no such "order";
    CampaignInPath(CampaignId) = id of "campaign", or no such "campaign";
    ItemInPath(ItemId) = id of "item", or no such "item";
    DeliveryInPath(Id) = id of "delivery", or no such "delivery";
    ActionInPath(String) = text of "action", or no such "action";
    OperatorInPath(String) = text of "name", or no such "operator";
    PictureInPath(String) = text of "name", or no such "picture";
    ProviderInPath(String) = text of "provider", or no such "provider";
}

/// For operators: the sale in the path, drafts included.
pub struct AnySale(pub Arc<SaleRuntime>);

impl FromRequestParts<Arc<App>> for AnySale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let SaleInPath(id) = SaleInPath::from_request_parts(parts, app).await?;
        Ok(Self(find_sale::any(app, id).await?))
    }
}

/// The sale in the path, if buyers may see it.
pub struct VisibleSale(pub Arc<SaleRuntime>);

impl FromRequestParts<Arc<App>> for VisibleSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let SaleInPath(id) = SaleInPath::from_request_parts(parts, app).await?;
        Ok(Self(find_sale::visible(app, id).await?))
    }
}

/// The sale in the path, if buyers may see it or this one has a part in it.
pub struct OwnSale(pub Arc<SaleRuntime>);

impl FromRequestParts<Arc<App>> for OwnSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let AnySale(sale) = AnySale::from_request_parts(parts, app).await?;
        if find_sale::is_draft(&sale) {
            let order_id =
                path_part(parts, "order", |text| Some(id(text).unwrap_or(OrderId(0)))).await;
            let proof = Proof::from_request_parts(parts, app)
                .await
                .map_err(|_| Problem::not_found("sale"))?;
            find_sale::require_part_in(app, &sale, proof, order_id).await?;
        }
        Ok(Self(sale))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Response> {
        let origin = axum::Extension::<Origin>::from_request_parts(parts, state).await;
        let device = parts
            .headers
            .get(header::USER_AGENT)
            .map(|text| String::from_utf8_lossy(text.as_bytes()));
        Ok(Self {
            origin: origin.map_err(IntoResponse::into_response)?.0,
            device: device.unwrap_or_default().into(),
        })
    }
}

/// The browser's first choice.
pub fn accepted_language(headers: &HeaderMap) -> Option<&str> {
    let first =
        headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split([',', ';']).next()?.trim();
    Some(first).filter(|tag| (2..=MAX_LOCALE_BYTES).contains(&tag.len()))
}

pub struct Params<T>(pub T);

impl<T: DeserializeOwned> Params<T> {
    pub fn of(uri: &Uri) -> Answer<Self> {
        let query = axum::extract::Query::try_from_uri(uri);
        query.map(|query| Self(query.0)).map_err(|error| Problem::malformed(error.body_text()))
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        Self::of(&parts.uri)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<Id>,
}

pub fn page_limit(asked: Option<usize>) -> Answer<usize> {
    Some(asked.unwrap_or(DEFAULT_PAGE))
        .filter(|limit| (1..=MAX_PAGE).contains(limit))
        .ok_or_else(|| Problem::invalid(format!("limit: must be from 1 to {MAX_PAGE}")))
}

impl Paging {
    pub fn limit(&self) -> Answer<usize> {
        page_limit(self.limit)
    }

    pub fn after<T: From<Id>>(&self) -> Option<T> {
        self.after.map(Into::into)
    }
}

pub struct RawBody(pub Bytes);

impl<S: Sync> FromRequest<S> for RawBody {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        Ok(Self(read_body(request.into_body()).await?))
    }
}

/// What a page's form posts. A body that breaks a limit gets the same problem as anywhere else.
pub struct Form<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Form<T> {
    type Rejection = Response;

    async fn from_request(request: Request, _: &S) -> Result<Self, Response> {
        let (head, body) = request.into_parts();
        let body = read_body(body).await.map_err(|error| Problem::from(error).into_response())?;
        let form = axum::Form::from_request(Request::from_parts(head, body.into()), &()).await;
        form.map(|form| Self(form.0)).map_err(IntoResponse::into_response)
    }
}

/// A JSON object, whatever the content type. No body at all is the empty object.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        parse_json(&RawBody::from_request(request, state).await?.0).map(Self)
    }
}

pub fn parse_json<T: DeserializeOwned>(body: &[u8]) -> Answer<T> {
    // Some Windows editors begin a file with a byte order mark.
    let json = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii() {
        [] => b"{}",
        json @ [b'{', ..] => json,
        _ => return Err(Problem::malformed("the body must be a JSON object, in UTF-8")),
    };
    serde_json::from_slice(json).map_err(|error| {
        if !error.is_data() {
            return Problem::malformed(format!("the body is not valid JSON: {error}"));
        }
        // Tracking the path costs time, so it is done only for a body that is known to be wrong.
        let mut again = serde_json::Deserializer::from_slice(json);
        match serde_path_to_error::deserialize::<_, T>(&mut again) {
            Err(error) => Problem::invalid(error.to_string()),
            Ok(_) => Problem::invalid(error.to_string()),
        }
    })
}
