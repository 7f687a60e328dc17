//! Which limits a request meets, and whether it takes the fast path.

use std::num::NonZeroU32;

use axum::{
    body::Body,
    http::{Method, StatusCode},
};
use seckill_api::Id;

use super::gateway::{anonymous, gateway, rows, send};
use crate::http::{admission::Class::*, hot::Hot};

fn split(line: &str) -> (Method, &str) {
    let (method, path) = line.split_once(' ').unwrap();
    (method.parse().unwrap(), path)
}

#[tokio::test]
async fn requests_are_told_apart_by_what_they_cost() {
    let rows = rows(&gateway(None));
    for (line, class) in [
        ("GET /api/v1/sales", Memory),
        ("GET /api/v1/sales/{sale}", Memory),
        ("GET /reset-password", Memory),
        ("POST /api/v1/sales/{sale}/passes", Purchase),
        ("POST /api/v1/sales/{sale}/orders", Purchase),
        ("GET /api/v1/sales/{sale}/orders/{order}", Order),
        ("POST /api/v1/sales/{sale}/orders/{order}/cancel", Order),
        ("POST /api/v1/payments/callback", Callback),
        ("POST /api/v1/sessions", Password),
        ("POST /api/v1/accounts", Password),
        ("POST /api/v1/page-session", Password),
        ("POST /api/v1/page-session/from-shop", Order),
        ("POST /reset-password", Password),
        ("GET /api/v1/orders", Account),
        ("POST /api/v1/password-resets", Account),
        ("GET /api/v1/admin/sales/{sale}/orders", Operator),
    ] {
        let (method, path) = split(line);
        let row = rows.iter().find(|row| row.method == method && row.path == path);
        assert_eq!(row.map(|row| row.limits.class), Some(class), "{line}");
    }
}

#[tokio::test]
async fn the_api_and_forms_count_against_an_address_but_pages_probes_and_callbacks_do_not() {
    let edge = gateway(NonZeroU32::new(1));
    for (line, is_limited) in [
        ("GET /api/v1/time", true),
        ("GET /api/v1/sales/1", true),
        ("GET /api/v1/nothing", true),
        ("PUT /api/v1/time", true),
        ("POST /verify-email", true),
        ("POST /nothing", true),
        ("POST /readyz", true),
        ("POST /api/v1/payments/callback", false),
        ("GET /sales/1", false),
        ("GET /nothing", false),
        ("GET /readyz", false),
    ] {
        let ((method, path), mut statuses) = (split(line), Vec::new());
        for _ in 0..20 {
            statuses.push(send(&edge, anonymous(&method, path, Body::empty())).await.0);
        }
        assert_eq!(statuses.contains(&StatusCode::TOO_MANY_REQUESTS), is_limited, "{line}");
    }
}

#[tokio::test]
async fn only_what_is_plainly_for_one_of_its_routes_takes_the_fast_path() {
    let fast_path = gateway(None).routes.fast_path;
    for (line, hot) in [
        ("GET /api/v1/sales/7", Some((Hot::Sale, [7, 0]))),
        ("POST /api/v1/sales/7/passes", Some((Hot::Pass, [7, 0]))),
        ("POST /api/v1/sales/7/orders", Some((Hot::Purchase, [7, 0]))),
        ("GET /api/v1/sales/7/orders/8", Some((Hot::Poll, [7, 8]))),
        ("POST /api/v1/payments/callback", Some((Hot::Callback, [0, 0]))),
        ("HEAD /api/v1/sales/7", None),
        ("GET /api/v1/sales/7/orders", None),
        ("GET /api/v1/sales/7/orders/current", None),
        ("GET /api/v1/sales/7/orders/8/codes", None),
        ("POST /api/v1/payments/callbacks", None),
        ("GET /api/v1/sales/%37", None),
        ("POST /api/v1/sales/07/orders", None),
        ("POST /api/v1/sales/orders", None),
        ("POST /api/v1/sales/7/orders/", None),
    ] {
        let (method, path) = split(line);
        let found = fast_path.iter().find_map(|row| Some((row.hot, row.matches(&method, path)?)));
        assert_eq!(found, hot.map(|(hot, ids)| (hot, ids.map(Id))), "{line}");
    }
}
