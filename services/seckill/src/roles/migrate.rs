use seckill_migrations::VERSION;

use super::connect_mysql;
use crate::settings::{Check, DatabaseArgs, LogArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let mut check = Check::default();
    let url = args.database.check(&mut check);
    let url = check.finish(|| url)?;
    args.logs.start("migrate", tracing::Level::INFO)?;

    if seckill_migrations::migrate(&connect_mysql(&url).await?).await? {
        tracing::info!("migrated to schema {VERSION}");
    } else {
        tracing::info!("the schema is up to date");
    }
    Ok(())
}
