use prost::Message;
use seckill_platform::database::{Connection, DatabaseError, Row, sql};
use seckill_proto::Raffle;

use crate::error::{Error, Result};

pub async fn save(transaction: &mut Connection, sale_id: i64, raffle: &Raffle) -> Result<()> {
    let row = [sale_id.into(), raffle.drawn_at_ms.is_some().into(), raffle.encode_to_vec().into()];
    Ok(transaction.insert("REPLACE INTO raffles (sale_id, drawn, record)", vec![row]).await?)
}

pub async fn load(connection: &mut Connection, sale_id: i64) -> Result<Raffle> {
    let query = sql("SELECT record FROM raffles WHERE sale_id = ?").bind(sale_id);
    connection.fetch_as(query, read).await?.pop().flatten().ok_or(Error::NotFound("raffle"))
}

/// A pause puts a draw off.
pub async fn due(connection: &mut Connection, now_ms: i64) -> Result<Vec<i64>> {
    let query = sql("SELECT s.id FROM raffles r JOIN sales s ON s.id = r.sale_id
        WHERE r.drawn = 0 AND s.ends_at_ms <= ? AND s.paused_at_ms IS NULL");
    Ok(connection.fetch_as(query.bind(now_ms), |row| row.get("id")).await?)
}

fn read(row: &Row) -> std::result::Result<Option<Raffle>, DatabaseError> {
    row.decode("record", Raffle::decode)
}

/// Without the seed, until the draw is done.
pub fn read_public(row: &Row) -> std::result::Result<Option<Raffle>, DatabaseError> {
    Ok(read(row)?.map(|raffle| match raffle.drawn_at_ms {
        Some(_) => raffle,
        None => Raffle { seed: String::new(), ..raffle },
    }))
}
