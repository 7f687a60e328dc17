//! Who gets a pass: whoever asks while the sale is open, unless its rules screen buyers or line them up.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, Method, StatusCode, header},
    response::Response,
};
use seckill_platform::clock;
use seckill_proto::Standing;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, AppState,
    credentials::buyer_token,
    extract::{Body, VisibleSale},
    problem::{Answer, Problem},
    purchases::chosen_variant,
    views::{Id, Time, json_response},
};
use crate::{
    desk::{Desk, Offer, SaleState},
    eligibility,
    identity::{SignedIn, claims_of},
    room::{Place, RoomAction},
};

#[derive(Deserialize, ToSchema)]
pub struct PassRequest {
    /// A solved challenge: ALTCHA's payload, in base64. A waiting room needs it only for the first request.
    proof: Option<String>,
    /// With it, a waiting room keeps a unit of this variant for the turn, and says when it is gone.
    variant_id: Option<Id>,
}

#[derive(Serialize, ToSchema)]
pub struct Pass {
    pass: String,
    expires_at: Time,
}

#[derive(Serialize, ToSchema)]
pub struct PlaceInLine {
    /// 1 is next. Before the start it is the number who wait, since the shuffle could put anybody last.
    position: i64,
    /// When to ask again. Asking more often gains nothing.
    retry_after_secs: i64,
    /// Whether the sale has started, so that `position` is the buyer's own.
    started: bool,
    /// Nothing is left, and the line now leads to the waiting list.
    sold_out: bool,
}

/// In ALTCHA's format, version 2.
#[derive(Serialize, ToSchema)]
#[schema(as = Challenge, value_type = Object)]
pub struct ChallengeView(altcha::Challenge);

/// Get a challenge to solve, also before the start.
///
/// It is good for 10 minutes, once, for this buyer and this sale.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/challenge", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = ChallengeView), (status = 409, description = "`no_challenge` or `ended`")),
)]
pub async fn issue_challenge(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(desk): VisibleSale,
) -> Answer<Json<ChallengeView>> {
    let (offer, now_ms) = (desk.offer(), clock::now_ms());
    match (offer.rules.challenge_work, offer.closed(now_ms)) {
        (0, _) => Err(Problem::conflict("no_challenge", "this sale has no challenge")),
        (_, Some(SaleState::Ended)) => Err(Problem::closed(SaleState::Ended)),
        (work, _) => Ok(Json(ChallengeView(app.challenges.issue(
            desk.sale_id(),
            &who.holder,
            work,
            now_ms,
        )?))),
    }
}

/// Get a pass.
///
/// It is bound to this buyer and this sale, and good for 10 minutes and any number of tries.
/// Without a waiting room it is also issued while the sale is sold out, since units come back.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/passes", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)), request_body = PassRequest,
    responses(
        (status = 201, body = Pass),
        (status = 202, body = PlaceInLine, description = "From a waiting room, which opens before the sale."),
        (status = 403, description = "`challenge_required`, `invalid_proof`, `blocked`, `too_many_lapses`, \
            `unverified_email`, `account_too_new`, `not_invited` or `missing_claim`"),
        (status = 409, description = "`not_started`, `ended`, `paused`, or `sold_out` from a waiting room"),
    ),
)]
pub async fn issue_pass(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(desk): VisibleSale,
    headers: HeaderMap,
    Body(request): Body<PassRequest>,
) -> Answer<Response> {
    let (offer, now_ms) = (desk.offer(), clock::now_ms());
    let has_room = offer.rules.waiting_room.is_some();
    let place = match offer.closed(now_ms) {
        Some(state) if !(has_room && state == SaleState::Upcoming) => Err(Problem::closed(state)),
        _ if offer.is_open_to_all() => Ok(None),
        _ => {
            let applicant =
                Applicant { app: &app, desk: &desk, offer: &offer, who: &who, headers, request };
            Box::pin(applicant.admit()).await
        }
    };
    if let Some(place) = place.inspect_err(|refusal| desk.tally.count(refusal.label(), now_ms))? {
        let mut response = json_response(StatusCode::ACCEPTED, "application/json", &place);
        response.headers_mut().insert(header::RETRY_AFTER, place.retry_after_secs.into());
        return Ok(response);
    }
    let (pass, expires_ms) = app.passes.issue(desk.sale_id(), &who.holder, now_ms);
    Ok(json_response(
        StatusCode::CREATED,
        "application/json",
        &Pass { pass, expires_at: Time(expires_ms) },
    ))
}

struct Applicant<'a> {
    app: &'a App,
    desk: &'a Arc<Desk>,
    offer: &'a Offer,
    who: &'a SignedIn,
    headers: HeaderMap,
    request: PassRequest,
}

impl Applicant<'_> {
    /// `None` for a buyer who gets a pass now.
    async fn admit(self) -> Answer<Option<PlaceInLine>> {
        let Self { desk, offer, who, .. } = self;
        if offer.rules.waiting_room.is_none() {
            return self.screen().await.map(|()| None);
        }
        let variant =
            self.request.variant_id.map(|id| chosen_variant(offer, Some(id))).transpose()?;
        let (holder, wants) = (who.holder, variant.map(|variant| variant.id));
        let started = clock::now_ms() >= offer.terms.starts_at_ms;
        let sold_out = started && offer.units_left(wants) == 0;
        let is_hopeless = sold_out && !offer.rules.waiting_list;

        let mut place = Place::Unknown;
        if is_hopeless {
            place = desk.visit_room(holder, wants, RoomAction::StandAside).await?;
        } else if offer.screens_buyers() && self.request.proof.is_none() {
            place = desk.visit_room(holder, wants, RoomAction::Ask).await?;
        }
        if place == Place::Unknown && !is_hopeless {
            self.screen().await?;
            place = desk.join_room(holder, wants).await?;
        } else if place == Place::Admitted {
            // The rules or the lists may have changed while the guest was waiting.
            self.check_eligibility().await.inspect_err(|_| desk.end_turn(holder))?;
        }
        match place {
            Place::Admitted => Ok(None),
            Place::InLine { position, retry_after_secs } => {
                Ok(Some(PlaceInLine { position, retry_after_secs, started, sold_out }))
            }
            // The room was lost or is new, and buying again must still find the order.
            _ if desk.order_of(holder).await?.is_some() => Ok(None),
            Place::Unknown | Place::Aside => Err(Problem::closed(SaleState::SoldOut)),
        }
    }

    async fn check_eligibility(&self) -> Answer<()> {
        let Self { desk, offer, who, .. } = self;
        let (rules, mut standing) = (offer.eligibility(), Standing::default());
        if offer.sale.blocked > 0 || eligibility::needs_standing(&rules, &who.buyer) {
            standing = desk.standing(&who.buyer).await?;
        }
        if standing.live_order_id.is_none() {
            let claims = claims_of(buyer_token(&Method::POST, &self.headers)?).unwrap_or_default();
            eligibility::check(&rules, &who.buyer, &claims, &standing)?;
        }
        Ok(())
    }

    /// Eligibility first, so that nobody solves a challenge in vain.
    async fn screen(&self) -> Answer<()> {
        let Self { app, desk, offer, who, .. } = self;
        self.check_eligibility().await?;
        match &self.request.proof {
            _ if offer.rules.challenge_work == 0 => Ok(()),
            Some(proof) => Ok(app.challenges.spend(desk.sale_id(), &who.holder, proof).await?),
            None => Err(Problem::forbidden(
                "challenge_required",
                "proof: get this sale's challenge, and send its solution",
            )),
        }
    }
}
