use seckill_platform::database::{Connection, DatabaseError, Row, Sql, Value, sql};
use seckill_proto::{Entry, EntryState, Named, Reservation};

use crate::orders::store::read_buyer;

type Result<T> = std::result::Result<T, DatabaseError>;

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            "holder, sale_id, id, ticket, variant_id, buyer_kind, buyer, email, locale, quantity, ",
            "amount, created_at_ms, state, place, won",
            $after
        )
    };
}

fn select() -> Sql {
    sql(with_columns!("SELECT ", " FROM entries "))
}

/// With a bare `sale_id`, a planner may choose to read through all of the sale's entries.
pub async fn of_holders(
    connection: &mut Connection,
    sale_id: i64,
    holders: Vec<Vec<u8>>,
) -> Result<Vec<Entry>> {
    let query = select().push("WHERE sale_id + 0 = ? AND holder IN ").bind(sale_id).list(holders);
    connection.fetch_as(query, read).await
}

pub async fn with_tickets(
    connection: &mut Connection,
    sale_id: i64,
    tickets: Vec<i64>,
) -> Result<Vec<Entry>> {
    let query = select().push("WHERE sale_id = ? AND ticket IN ").bind(sale_id).list(tickets);
    connection.fetch_as(query, read).await
}

pub async fn page(
    connection: &mut Connection,
    sale_id: i64,
    after_ticket: i64,
    limit: i64,
) -> Result<Vec<Entry>> {
    let query = select().push("WHERE sale_id = ? AND ticket > ? ORDER BY ticket LIMIT ?");
    connection.fetch_as(query.bind(sale_id).bind(after_ticket).bind(limit), read).await
}

fn in_line(select: Sql, sale_id: i64, variant_id: i64) -> Sql {
    select
        .push("WHERE sale_id = ? AND state = 'waiting' AND variant_id = ?")
        .bind(sale_id)
        .bind(variant_id)
}

pub async fn first_in_line(
    connection: &mut Connection,
    sale_id: i64,
    variant_id: i64,
    limit: i64,
) -> Result<Vec<Entry>> {
    let query = in_line(select(), sale_id, variant_id).push(" ORDER BY place LIMIT ?");
    connection.fetch_as(query.bind(limit), read).await
}

pub async fn first_places(
    connection: &mut Connection,
    sale_id: i64,
    variant_id: i64,
    limit: i64,
) -> Result<Vec<i64>> {
    let query = in_line(sql("SELECT place FROM entries "), sale_id, variant_id)
        .push(" ORDER BY place LIMIT ?");
    connection.fetch_as(query.bind(limit), |row| row.get("place")).await
}

/// 0 if nobody waits.
pub async fn last_place(connection: &mut Connection, sale_id: i64, variant_id: i64) -> Result<i64> {
    let query = in_line(sql("SELECT place FROM entries "), sale_id, variant_id)
        .push(" ORDER BY place DESC LIMIT 1");
    Ok(connection.fetch_as(query, |row| row.get("place")).await?.pop().unwrap_or(0))
}

/// Not a `REPLACE`: a ticket that is taken must not cost its owner the entry.
pub async fn insert(transaction: &mut Connection, sale_id: i64, entries: Vec<Entry>) -> Result<()> {
    let rows = entries.into_iter().map(|entry| row(sale_id, entry)).collect();
    transaction.insert(with_columns!("INSERT INTO entries (", ")"), rows).await
}

/// For entries that were read in this transaction.
pub async fn update(transaction: &mut Connection, sale_id: i64, entries: Vec<Entry>) -> Result<()> {
    let rows = entries.into_iter().map(|entry| row(sale_id, entry)).collect();
    transaction.insert(with_columns!("REPLACE INTO entries (", ")"), rows).await
}

pub async fn delete(
    transaction: &mut Connection,
    sale_id: i64,
    holders: Vec<Vec<u8>>,
) -> Result<()> {
    if !holders.is_empty() {
        let delete = sql("DELETE FROM entries WHERE sale_id + 0 = ? AND holder IN ");
        transaction.execute(delete.bind(sale_id).list(holders)).await?;
    }
    Ok(())
}

fn row(sale_id: i64, entry: Entry) -> [Value; 15] {
    let (state, wish) = (entry.state(), entry.wish.unwrap_or_default());
    let buyer = wish.buyer.unwrap_or_default();
    [
        wish.holder.into(),
        sale_id.into(),
        wish.order_id.into(),
        entry.ticket.into(),
        wish.variant_id.into(),
        buyer.kind().name().into(),
        buyer.id.into(),
        buyer.email.into(),
        buyer.locale.into(),
        wish.quantity.into(),
        wish.amount.into(),
        wish.created_at_ms.into(),
        state.name().into(),
        entry.place.into(),
        entry.won.into(),
    ]
}

fn read(row: &Row) -> Result<Entry> {
    let wish = Reservation {
        order_id: row.get("id")?,
        holder: row.get("holder")?,
        buyer: Some(read_buyer(row)?),
        variant_id: row.get("variant_id")?,
        quantity: row.get("quantity")?,
        amount: row.get("amount")?,
        created_at_ms: row.get("created_at_ms")?,
        revival: false,
    };
    Ok(Entry {
        wish: Some(wish),
        ticket: row.get("ticket")?,
        state: row.parse("state", EntryState::from_name)?.into(),
        place: row.get("place")?,
        won: row.get("won")?,
        position: None,
    })
}
