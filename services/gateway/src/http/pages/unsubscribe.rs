//! The way out of a sale's reminder. A mail program posts to it, and a person is asked first, since
//! scanners open links.

use axum::extract::State;
use serde::Deserialize;

use super::{
    message::{Page, Reader},
    state::PageState,
};
use crate::{
    app::reminder,
    http::{
        extract::{Params, SaleInPath},
        problem::Answer,
    },
};

#[derive(Deserialize)]
pub struct Link {
    id: i64,
    key: String,
}

pub async fn offer(reader: Reader) -> Page {
    let lead = reader.say(
        "You will get no more reminders or news about this sale.",
        "您将不再收到本场抢购的提醒和消息。",
    );
    let mut page = reader.page(reader.say("Unsubscribe", "退订"), lead);
    page.button = Some(reader.say("Unsubscribe", "退订"));
    page
}

pub async fn confirm(
    State(PageState { app, .. }): State<PageState>,
    reader: Reader,
    sale: Answer<SaleInPath>,
    link: Answer<Params<Link>>,
) -> Page {
    let unsubscribe = async {
        let Link { id, key } = link?.0;
        Answer::Ok(reminder::unsubscribe(&app, sale?.0, id, &key).await?)
    };
    match unsubscribe.await {
        Ok(()) => reader
            .page(
                reader.say("Unsubscribed", "已退订"),
                reader.say(
                    "We have taken you off this sale's list.",
                    "已将您从本场抢购的提醒名单中移除。",
                ),
            )
            .leading_home(),
        Err(problem) => reader.failure(problem),
    }
}
