//! The facts by which a gateway decides whether buyers are eligible.

use std::collections::HashMap;

use seckill_platform::database::{Connection, Database, Row, sql};
use seckill_proto::{
    Buyer, BuyerKind, EntryState, GetStandingsRequest, MAX_PAGE, Named, OrderStatus, Standing,
    Standings,
};

use super::Members;
use crate::{entries, error::Result, require::require_in};

pub async fn find(database: &Database, request: GetStandingsRequest) -> Result<Standings> {
    let GetStandingsRequest { sale_id, buyers } = request;
    require_in("buyers", buyers.len() as i64, 1..=MAX_PAGE as i64)?;
    let holders: Vec<Vec<u8>> =
        buyers.iter().map(|buyer| Buyer::holder_of(buyer.kind(), &buyer.id).into()).collect();
    let mut snapshot = database.snapshot().await?;
    let members = Members::among(&mut snapshot, sale_id, buyers.iter()).await?;
    let accounts = accounts_of(&mut snapshot, &buyers).await?;
    let mut by_holder = orders_of(&mut snapshot, sale_id, holders.clone()).await?;
    for entry in entries::store::of_holders(&mut snapshot, sale_id, holders.clone()).await? {
        by_holder.entry(entry.holder().to_vec()).or_default().waiting =
            entry.state() == EntryState::Waiting;
    }

    let standing = |(buyer, holder): (&Buyer, &Vec<u8>)| {
        let account = accounts.get(&buyer.id).filter(|_| buyer.kind() == BuyerKind::Account);
        Standing {
            blocked: members.blocks(buyer),
            invited_by_id: members.invites(&buyer.id),
            invited_by_email: members.invites(buyer.email()),
            verified: account.is_some_and(|(verified, _)| *verified),
            account_created_at_ms: account.map(|(_, created_at_ms)| *created_at_ms),
            ..by_holder.get(holder).copied().unwrap_or_default()
        }
    };
    Ok(Standings { standings: buyers.iter().zip(&holders).map(standing).collect() })
}

/// Whether each is verified, and when it was made.
async fn accounts_of(
    connection: &mut Connection,
    buyers: &[Buyer],
) -> Result<HashMap<String, (bool, i64)>> {
    let local = buyers.iter().filter(|buyer| buyer.kind() == BuyerKind::Account);
    let query = sql("SELECT id, verified_at_ms, created_at_ms FROM accounts WHERE id IN ");
    let read = |row: &Row| {
        let verified = row.get::<Option<i64>>("verified_at_ms")?.is_some();
        Ok((row.get("id")?, (verified, row.get("created_at_ms")?)))
    };
    Ok(connection
        .fetch_as(query.list(local.map(|buyer| buyer.id.as_str())), read)
        .await?
        .into_iter()
        .collect())
}

/// With a bare `sale_id`, a planner may choose to read through all of the sale's orders.
async fn orders_of(
    connection: &mut Connection,
    sale_id: i64,
    holders: Vec<Vec<u8>>,
) -> Result<HashMap<Vec<u8>, Standing>> {
    let query = sql("SELECT holder, id, status FROM orders WHERE sale_id + 0 = ? AND holder IN ");
    let mut by_holder: HashMap<Vec<u8>, Standing> = HashMap::new();
    for row in connection.fetch_all(query.bind(sale_id).list(holders)).await? {
        let standing = by_holder.entry(row.get("holder")?).or_default();
        match row.parse("status", OrderStatus::from_name)? {
            OrderStatus::Expired => standing.lapses += 1,
            status if status.is_live() => standing.live_order_id = Some(row.get("id")?),
            _ => {}
        }
    }
    Ok(by_holder)
}
