use anyhow::Context;
use seckill_platform::database::Database;

pub async fn connect_mysql(url: &str) -> anyhow::Result<Database> {
    Database::mysql(url).await.context("MySQL cannot be used (SECKILL_DATABASE_URL)")
}

pub async fn connect_migrated_mysql(url: &str) -> anyhow::Result<Database> {
    let database = connect_mysql(url).await?;
    seckill_migrations::check(&database).await?;
    Ok(database)
}
