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
