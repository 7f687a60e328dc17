//! Uploaded pictures, each named after its content.

use seckill_platform::database::{Connection, sql};
use seckill_proto::Picture;

use crate::store::columns::Result;

pub async fn insert(transaction: &mut Connection, picture: Picture) -> Result<()> {
    let row = [picture.name.into(), picture.content.into()];
    transaction.insert("INSERT INTO pictures (name, content)", vec![row]).await
}

pub async fn find(connection: &mut Connection, name: String) -> Result<Option<Picture>> {
    let query = sql("SELECT content FROM pictures WHERE name = ?").bind(&*name);
    let Some(row) = connection.fetch_optional(query).await? else { return Ok(None) };
    Ok(Some(Picture { name, content: row.get("content")? }))
}

/// Every name, in order.
pub async fn names(connection: &mut Connection) -> Result<Vec<String>> {
    connection.fetch_as(sql("SELECT name FROM pictures ORDER BY name"), |row| row.get("name")).await
}

pub async fn sizes(connection: &mut Connection, names: &[String]) -> Result<Vec<(String, i64)>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let query =
        sql("SELECT name, CAST(LENGTH(content) AS SIGNED) AS size FROM pictures WHERE name IN ");
    let query = query.list(names.iter().map(String::as_str));
    connection.fetch_as(query, |row| Ok((row.get("name")?, row.get("size")?))).await
}

pub async fn delete(transaction: &mut Connection, names: &[String]) -> Result<()> {
    let delete = sql("DELETE FROM pictures WHERE name IN ").list(names.iter().map(String::as_str));
    transaction.execute(delete).await.map(drop)
}
