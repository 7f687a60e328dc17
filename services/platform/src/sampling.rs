//! Chooses the requests to trace before any span is made. A span that is then thrown away costs as
//! much as a refusal.

use opentelemetry::{
    Context, KeyValue,
    trace::{Link, SpanKind, TraceId},
};
use opentelemetry_sdk::trace::{Config, Sampler, SamplingDecision, SamplingResult, ShouldSample};

use crate::trace;

/// The span of a chosen request has a field of this name.
const CHOSEN: &str = "http.route";

/// The sampler that `OTEL_TRACES_SAMPLER` names.
#[derive(Clone, Debug)]
pub struct RequestSampler(Box<dyn ShouldSample>);

impl RequestSampler {
    pub fn from_env() -> Self {
        Self(Config::default().sampler)
    }

    pub fn chooses(&self, traceparent: Option<&str>) -> bool {
        let parent = traceparent.and_then(trace::context_of);
        let trace_id =
            parent.as_ref().map_or_else(|| TraceId::from(rand::random::<u128>()), trace::id_of);
        let result =
            self.0.should_sample(parent.as_ref(), trace_id, "", &SpanKind::Server, &[], &[]);
        result.decision == SamplingDecision::RecordAndSample
    }
}

/// A chosen request is not drawn for a second time.
impl ShouldSample for RequestSampler {
    fn should_sample(
        &self,
        parent: Option<&Context>,
        trace_id: TraceId,
        name: &str,
        kind: &SpanKind,
        attributes: &[KeyValue],
        links: &[Link],
    ) -> SamplingResult {
        let is_chosen = attributes.iter().any(|each| each.key.as_str() == CHOSEN);
        let sampler = if is_chosen { &Sampler::AlwaysOn } else { &*self.0 as &dyn ShouldSample };
        sampler.should_sample(parent, trace_id, name, kind, attributes, links)
    }
}
