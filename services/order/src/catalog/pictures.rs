//! Uploaded pictures, each named after its content.

use seckill_platform::database::{Database, DatabaseError, sql};
use seckill_proto::{Picture, StorePictureRequest, StorePictureResponse};

use crate::{
    error::{Error, Result},
    operators,
};

pub async fn store(
    database: &Database,
    request: StorePictureRequest,
) -> Result<StorePictureResponse> {
    let Picture { name, content } = request.picture.unwrap_or_default();
    let action = operators::action(&request.operator, "picture.upload", None, &name);
    let mut transaction = database.transaction().await?;
    match transaction
        .insert("INSERT INTO pictures (name, content)", vec![[name.into(), content.into()]])
        .await
    {
        Err(DatabaseError::Duplicate) => return Ok(StorePictureResponse {}),
        inserted => inserted?,
    }
    operators::log(&mut transaction, vec![action]).await?;
    transaction.commit().await?;
    Ok(StorePictureResponse {})
}

pub async fn get(database: &Database, name: String) -> Result<Picture> {
    let query = sql("SELECT content FROM pictures WHERE name = ?").bind(&*name);
    let row =
        database.read().await?.fetch_optional(query).await?.ok_or(Error::NotFound("picture"))?;
    Ok(Picture { name, content: row.get("content")? })
}
