//! The history of buyers' sign-ins.

use std::time::Duration;

use seckill_domain::require::require_page_of_ids;
use seckill_platform::{clock, database::Database};
use seckill_proto::SignIn;

use crate::{error::Result, store::global::sign_ins};

const KEEP_FOR: Duration = Duration::from_secs(90 * 24 * 3600);
const MOST_SHOWN: i64 = 100;
/// For a page of buyers.
const MAX_ADDRESSES: i64 = 40_000;

pub async fn record(database: &Database, new: Vec<SignIn>) -> Result<()> {
    require_page_of_ids(&new)?;
    let mut transaction = database.transaction().await?;
    sign_ins::insert(&mut transaction, new).await?;
    Ok(transaction.commit().await?)
}

pub async fn list(
    database: &Database,
    mut holders: Vec<Vec<u8>>,
    email: Option<String>,
) -> Result<Vec<SignIn>> {
    require_page_of_ids(&holders)?;
    let mut connection = database.read().await?;
    if let Some(email) = email {
        holders
            .extend(sign_ins::holders_with(&mut connection, &email).await?.iter().map(Vec::from));
    }
    Ok(sign_ins::latest(&mut connection, holders, MOST_SHOWN).await?)
}

pub async fn addresses(database: &Database, holders: Vec<Vec<u8>>) -> Result<Vec<SignIn>> {
    require_page_of_ids(&holders)?;
    Ok(sign_ins::addresses(&mut database.read().await?, holders, MAX_ADDRESSES).await?)
}

pub async fn delete_old(database: &Database) -> Result<()> {
    let before_ms = clock::now_ms() - clock::millis(KEEP_FOR);
    loop {
        let mut transaction = database.transaction().await?;
        if !sign_ins::delete_oldest(&mut transaction, before_ms).await? {
            return Ok(());
        }
        transaction.commit().await?;
    }
}
