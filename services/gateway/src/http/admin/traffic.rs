use std::collections::BTreeMap;

use axum::{Json, extract::State};
use seckill_platform::clock;
use seckill_proto::ReadTrafficRequest;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    http::{
        AppState,
        extract::{AnySale, Operator, Params},
        problem::{Answer, Problem},
        views::{Id, Time},
    },
    traffic::ACCEPTED,
};

const MAX_SECS: i64 = 24 * 3600;
const MAX_STEPS: i64 = 120;
/// By then every gateway has reported a second.
const REPORTED_AFTER_SECS: i64 = 1;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Window {
    /// By default, the window ends now.
    from: Option<Time>,
    #[param(minimum = 1, maximum = 86400, default = 60)]
    secs: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct Traffic {
    from: Time,
    /// 1 for a window of up to two minutes.
    step_secs: i64,
    /// New orders in each step.
    accepted: Vec<i64>,
    /// Refused passes and purchases in each step.
    refused: Vec<i64>,
    /// The window's refusals, by error code.
    reasons: BTreeMap<String, i64>,
}

/// A sale's accepted and refused purchases over time, summed over all gateways. They are kept for 30 days.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/traffic", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path), Window), responses((status = 200, body = Traffic)),
)]
pub async fn get_traffic(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    Params(window): Params<Window>,
) -> Answer<Json<Traffic>> {
    let secs = Some(window.secs.unwrap_or(60)).filter(|secs| (1..=MAX_SECS).contains(secs));
    let secs =
        secs.ok_or_else(|| Problem::invalid(format!("secs: must be from 1 to {MAX_SECS}")))?;
    let step_secs = (secs - 1) / MAX_STEPS + 1;
    let steps = (secs - 1) / step_secs + 1;
    // On whole steps, so that the line does not jump from one reading to the next.
    let up_to_now =
        ((clock::now_ms() / 1000 - REPORTED_AFTER_SECS - 1) / step_secs + 1 - steps) * step_secs;
    let from_secs = window.from.map_or(up_to_now, |time| time.0 / 1000);
    let request = ReadTrafficRequest { sale_id: desk.sale_id(), from_secs, step_secs, steps };
    let counts = app.upstream.monitor().read_traffic(request).await?.into_inner().counts;

    let none = vec![0; steps as usize];
    let mut traffic = Traffic {
        from: Time(from_secs * 1000),
        step_secs,
        accepted: none.clone(),
        refused: none,
        reasons: BTreeMap::new(),
    };
    for each in counts {
        let series = if each.outcome == ACCEPTED {
            &mut traffic.accepted
        } else {
            *traffic.reasons.entry(each.outcome).or_default() += each.count;
            &mut traffic.refused
        };
        if let Some(step) = series.get_mut(((each.at_secs - from_secs) / step_secs) as usize) {
            *step += each.count;
        }
    }
    Ok(Json(traffic))
}
