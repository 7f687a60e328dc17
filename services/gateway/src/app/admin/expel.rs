//! "Cancel and block": buyers whom an operator names lose their part in a sale.

use futures_util::future::try_join_all;
use seckill_api::{Expelled, Expulsion};
use seckill_domain::{
    Change, Entry, ListKind, Order, OrderStatus, SaleId,
    require::{require, require_in},
};

use super::{
    buyers::keys_of,
    lists::{self, ListEdit},
    look_alikes::MAX_MEMBERS,
    orders::change,
};
use crate::{
    app::{
        entry,
        error::{Error, Result},
        orders,
        state::App,
    },
    sale::SaleRuntime,
};

async fn parts_of(
    app: &App,
    sale: &SaleRuntime,
    buyers: &[String],
) -> Result<(Vec<Order>, Vec<Entry>)> {
    let keys = || buyers.iter().flat_map(|id| keys_of(id));
    let mut live = Vec::new();
    for key in keys() {
        live.extend(orders::current(app, sale, key).await?);
    }
    let entries = try_join_all(keys().map(|key| entry::current(sale, key))).await?;
    Ok((live, entries.into_iter().flatten().filter(|entry| entry.state.is_open()).collect()))
}

/// Safe to repeat. The block comes first, so that nobody buys back the unit that they lose.
pub async fn expel(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    Expulsion { buyers, whole_shop }: Expulsion,
) -> Result<Expelled> {
    require_in("buyers", buyers.len() as i64, 1..=MAX_MEMBERS as i64)?;
    // An address would be blocked, and its order left standing.
    for id in buyers.iter().filter(|id| id.contains('@')) {
        let (live, entries) = parts_of(app, sale, std::slice::from_ref(id)).await?;
        require(!live.is_empty() || !entries.is_empty(), || {
            "buyers: name each by its id, which the report shows, and not by its e-mail".into()
        })?;
    }
    let (live, entries) = parts_of(app, sale, &buyers).await?;
    let named =
        live.iter().map(|it| &it.buyer).chain(entries.iter().map(|it| &it.reservation.buyer));
    let values = named
        .filter_map(|buyer| buyer.as_ref()?.email.clone())
        .chain(buyers.iter().cloned())
        .collect();
    let sale_id = if whole_shop { SaleId::WHOLE_SHOP } else { sale.id() };
    let edit = ListEdit { sale_id, list: ListKind::Blocked, variant_id: None, remove: false };
    lists::change_values(app, operator.clone(), edit, values).await?;

    let mut done = Expelled { blocked: buyers.len(), ..Expelled::default() };
    let (live, entries) = parts_of(app, sale, &buyers).await?;
    for entry in entries {
        let is_done = unless_refused(entry::withdraw(sale, entry.reservation.buyer_key).await)?;
        *if is_done { &mut done.withdrawn } else { &mut done.left } += 1;
    }
    for order in live {
        let end =
            async |how| unless_refused(change(app, operator.clone(), sale, order.id, how).await);
        *match order.status {
            OrderStatus::Queued | OrderStatus::Unpaid if end(Change::Cancel).await? => {
                &mut done.cancelled
            }
            OrderStatus::Paid if end(Change::Refund { restock: None }).await? => &mut done.refunded,
            _ => &mut done.left,
        } += 1;
    }
    Ok(done)
}

fn unless_refused<T>(outcome: Result<T>) -> Result<bool> {
    match outcome {
        Err(Error::Refused(_)) => Ok(false),
        other => other.map(|_| true),
    }
}
