//! What operators have set of the shop's name, look and imprint.

use seckill_domain::{ProfileField, ShopProfile};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

pub async fn read(connection: &mut Connection) -> Result<ShopProfile> {
    let read = |row: &Row| Ok((ProfileField::from_name(row.get("field")?), row.get("content")?));
    let rows = connection.fetch_as(sql("SELECT field, content FROM shop_profile"), read).await?;
    let known = rows.into_iter().filter_map(|(field, text): (_, String)| Some((field?, text)));
    Ok(ShopProfile(known.filter(|(_, text)| !text.is_empty()).collect()))
}

pub async fn change(transaction: &mut Connection, change: &ShopProfile) -> Result<()> {
    let rows = change.0.iter().map(|(field, text)| [field.name().into(), text.as_str().into()]);
    transaction.insert("REPLACE INTO shop_profile (field, content)", rows.collect()).await
}
