//! Uploading, serving and deleting pictures.

use std::collections::BTreeSet;

use seckill_domain::{ItemId, Refusal, limits::MAX_PAGE, require::require_page_of_ids};
use seckill_platform::database::{Connection, Database, DatabaseError};
use seckill_proto::Picture;

use crate::{
    error::Result,
    store::global::{items, operator_log, pictures, profile},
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

/// Each with its size in bytes.
pub async fn unused(database: &Database) -> Result<Vec<(String, i64)>> {
    let mut snapshot = database.snapshot().await?.for_scans();
    let all = pictures::names(&mut snapshot).await?;
    let mut names = unused_among(&mut snapshot, all).await?;
    names.truncate(MAX_PAGE);
    Ok(pictures::sizes(&mut snapshot, &names).await?)
}

/// Gives those that it has deleted.
pub async fn remove(
    database: &Database,
    operator: &str,
    names: Vec<String>,
) -> Result<Vec<(String, i64)>> {
    require_page_of_ids(&names)?;
    // Not in the transaction, which on SQLite would keep purchases waiting.
    let mut snapshot = database.snapshot().await?.for_scans();
    let names = unused_among(&mut snapshot, names).await?;
    let found = pictures::sizes(&mut snapshot, &names).await?;
    drop(snapshot);
    if !found.is_empty() {
        let mut transaction = database.transaction().await?;
        pictures::delete(&mut transaction, &names).await?;
        let action =
            operator_log::action(operator, "picture.delete", None, &found.len().to_string());
        operator_log::add(&mut transaction, vec![action]).await?;
        transaction.commit().await?;
    }
    Ok(found)
}

async fn unused_among(connection: &mut Connection, names: Vec<String>) -> Result<Vec<String>> {
    let mut unused = BTreeSet::from_iter(names);
    let mut strike = |text: &String| named_in(text).for_each(|name| _ = unused.remove(name));
    profile::read(connection).await?.0.values().for_each(&mut strike);
    let mut after = Some(ItemId(0));
    while let Some(after_id) = after {
        let page = items::page_by_id(connection, after_id).await?;
        after = page.get(MAX_PAGE - 1).map(|item| item.id);
        for item in &page {
            item.image_url
                .iter()
                .chain(&item.photos)
                .chain([&item.description])
                .for_each(&mut strike);
        }
    }
    Ok(unused.into_iter().collect())
}

/// An address may be whole or a path, and may stand in a sentence.
fn named_in(text: &str) -> impl Iterator<Item = &str> {
    let is_after_name = |each: char| !each.is_ascii_alphanumeric() && each != '.';
    let rests = text.split("/pictures/").skip(1);
    rests.filter_map(move |rest| Some(rest.split(is_after_name).next()?.trim_end_matches('.')))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_picture_is_found_wherever_its_address_stands() {
        let text =
            "/pictures/a.png?v=2 [b](https://shop.example/pictures/b.jpg) and /pictures/c.gif.";
        assert!(super::named_in(text).eq(["a.png", "b.jpg", "c.gif"]));
    }
}
