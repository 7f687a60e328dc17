//! Uploading and serving pictures.

use seckill_domain::Refusal;
use seckill_platform::database::{Database, DatabaseError};
use seckill_proto::Picture;

use crate::{
    error::Result,
    store::global::{operator_log, pictures},
};

/// A picture is named after its content, so a name that is taken is the same picture.
pub async fn upload(database: &Database, operator: &str, picture: Picture) -> Result<()> {
    let action = operator_log::action(operator, "picture.upload", None, &picture.name);
    let mut transaction = database.transaction().await?;
    match pictures::insert(&mut transaction, picture).await {
        Err(DatabaseError::Duplicate) => return Ok(()),
        inserted => inserted?,
    }
    operator_log::add(&mut transaction, vec![action]).await?;
    Ok(transaction.commit().await?)
}

pub async fn get(database: &Database, name: String) -> Result<Picture> {
    let picture = pictures::find(&mut database.read().await?, name).await?;
    Ok(picture.ok_or(Refusal::not_found("picture"))?)
}
