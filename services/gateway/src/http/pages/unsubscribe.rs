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
    let lead = reader.say("will-get-no-more-reminders");
    let mut page = reader.page(reader.say("unsubscribe"), lead);
    page.button = Some(reader.say("unsubscribe"));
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
            .page(reader.say("unsubscribed"), reader.say("taken-off-sale-list"))
            .leading_home(),
        Err(problem) => reader.failure(problem),
    }
}
