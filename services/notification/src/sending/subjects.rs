//! What a turn's deliveries are about, fetched when they are sent.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use seckill_domain::{Event, OrderId};

use crate::{
    delivery::{Notice, OrderVersion},
    store::Lane,
    transport::About,
    upstream::Upstream,
};

#[derive(Default)]
pub struct Subjects(HashMap<(i64, OrderId), About>);

/// One recipient may get several announcements, while an order is the same for all its versions.
fn key(event: Event, then: OrderVersion) -> (i64, OrderId) {
    (if event == Event::Announcement { then.version } else { 0 }, then.order_id)
}

impl Subjects {
    pub fn of(&self, notice: &Notice) -> Option<About> {
        self.0.get(&key(notice.event, notice.topic.order()?)).cloned()
    }
}

pub async fn fetch(
    upstream: &Upstream,
    lane: Lane,
    sale_exists: bool,
    wanted: Vec<OrderVersion>,
) -> anyhow::Result<Subjects> {
    let Some(sale_id) = lane.sale_id.filter(|_| sale_exists) else {
        return Ok(Subjects::default());
    };
    if lane.event != Event::Announcement {
        let orders =
            upstream.orders(sale_id, wanted.iter().map(|then| then.order_id).collect()).await?;
        return Ok(Subjects(
            orders
                .into_iter()
                .map(|order| ((0, order.id), About::Order(Box::new(order))))
                .collect(),
        ));
    }
    let (mut subjects, mut by_announcement) =
        (Subjects::default(), BTreeMap::<i64, Vec<i64>>::new());
    wanted
        .iter()
        .for_each(|then| by_announcement.entry(then.version).or_default().push(then.order_id.0));
    for (id, recipient_ids) in by_announcement {
        let (announcement, buyers) = upstream.recipients(sale_id, id, recipient_ids).await?;
        let announcement = Arc::new(announcement);
        let about = |(recipient_id, buyer)| {
            ((id, OrderId(recipient_id)), About::Announcement(announcement.clone(), buyer))
        };
        subjects.0.extend(buyers.into_iter().map(about));
    }
    Ok(subjects)
}
