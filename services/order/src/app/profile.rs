//! The shop's name, look and imprint.

use seckill_domain::ShopProfile;
use seckill_platform::database::Database;

use crate::{
    error::Result,
    store::global::{operator_log, profile},
};

pub async fn get(database: &Database) -> Result<ShopProfile> {
    Ok(profile::read(&mut database.read().await?).await?)
}

pub async fn change(
    database: &Database,
    operator: &str,
    change: ShopProfile,
) -> Result<ShopProfile> {
    change.check_change()?;
    let mut transaction = database.transaction().await?;
    profile::change(&mut transaction, &change).await?;
    let fields: Vec<_> = change.0.keys().map(|field| field.name()).collect();
    let action = operator_log::action(operator, "shop.edit", None, &fields.join(", "));
    operator_log::add(&mut transaction, vec![action]).await?;
    let changed = profile::read(&mut transaction).await?;
    transaction.commit().await?;
    Ok(changed)
}
