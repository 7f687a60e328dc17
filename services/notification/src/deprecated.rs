//! Names of release 0.1.0 that have since changed. Each is exported under its old path.

#[deprecated(note = "use `WebhookTransport`")]
pub type WebhookCarrier = crate::webhook::WebhookTransport;
