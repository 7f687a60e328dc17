//! Carries a trace between processes as a W3C `traceparent`. The empty string is "not traced".

use std::collections::HashMap;

use opentelemetry::{
    Context,
    propagation::TextMapPropagator,
    trace::{TraceContextExt, TraceId},
};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

pub const HEADER: &str = "traceparent";
pub const MAX_BYTES: usize = 55;

/// Empty, at next to no cost, when tracing is off.
pub fn current() -> String {
    let span = Span::current();
    if span.is_disabled() {
        return String::new();
    }
    let mut carrier = HashMap::new();
    TraceContextPropagator::new().inject_context(&span.context(), &mut carrier);
    carrier.remove(HEADER).unwrap_or_default()
}

pub(crate) fn context_of(traceparent: &str) -> Option<Context> {
    if traceparent.is_empty() {
        return None;
    }
    let carrier = HashMap::from([(HEADER.to_owned(), traceparent.to_owned())]);
    let context = TraceContextPropagator::new().extract_with_context(&Context::new(), &carrier);
    Some(context).filter(|context| context.span().span_context().is_valid())
}

pub(crate) fn id_of(context: &Context) -> TraceId {
    context.span().span_context().trace_id()
}

/// Joins a span that has not been entered yet to the work that led to it. A span has one parent,
/// so where a batch merges several traces it continues the first sampled one and links the rest.
pub fn continue_from<'a>(span: Span, traceparents: impl IntoIterator<Item = &'a str>) -> Span {
    if span.is_disabled() {
        return span;
    }
    let mut contexts: Vec<Context> = traceparents.into_iter().filter_map(context_of).collect();
    contexts.sort_by_key(|context| !context.span().span_context().is_sampled());
    contexts.dedup_by_key(|context| context.span().span_context().span_id());
    let mut contexts = contexts.into_iter();
    if let Some(parent) = contexts.next() {
        let _ = span.set_parent(parent);
    }
    for context in contexts {
        span.add_link(context.span().span_context().clone());
    }
    span
}
