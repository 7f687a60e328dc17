//! The named operators.

use seckill_platform::database::{Connection, Row, sql};
use seckill_proto::{Named, Operator, Role};

use crate::store::columns::Result;

const SELECT: &str =
    "SELECT name, role, token_hash, generation, created_at_ms, sale_id FROM operators ";

pub async fn all(connection: &mut Connection) -> Result<Vec<Operator>> {
    connection.fetch_as(sql(SELECT).push("ORDER BY name"), read).await
}

pub async fn lock_names(transaction: &mut Connection) -> Result<Vec<String>> {
    let query = sql("SELECT name FROM operators").for_update();
    transaction.fetch_as(query, |row| row.get("name")).await
}

pub async fn lock(transaction: &mut Connection, name: &str) -> Result<Option<Operator>> {
    let query = sql(SELECT).push("WHERE name = ?").bind(name).for_update();
    Ok(transaction.fetch_as(query, read).await?.pop())
}

pub async fn save(transaction: &mut Connection, operator: &Operator) -> Result<()> {
    let row = [
        operator.name.as_str().into(),
        operator.role().name().into(),
        operator.token_hash.as_slice().into(),
        operator.generation.into(),
        operator.created_at_ms.into(),
        operator.sale_id.into(),
    ];
    let head =
        "REPLACE INTO operators (name, role, token_hash, generation, created_at_ms, sale_id)";
    transaction.insert(head, vec![row]).await
}

pub async fn delete(transaction: &mut Connection, name: &str) -> Result<()> {
    transaction.execute(sql("DELETE FROM operators WHERE name = ?").bind(name)).await.map(drop)
}

fn read(row: &Row) -> Result<Operator> {
    Ok(Operator {
        name: row.get("name")?,
        role: row.parse("role", Role::from_name)?.into(),
        token_hash: row.get("token_hash")?,
        generation: row.get("generation")?,
        created_at_ms: row.get("created_at_ms")?,
        sale_id: row.get("sale_id")?,
    })
}
