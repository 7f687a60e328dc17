//! The JSON types of the HTTP API and the webhooks.
