use seckill_migrations::VERSION;
use seckill_platform::database::Database;

use super::mysql::connect_mysql;
use crate::settings::{Check, DatabaseArgs, LogArgs};

#[derive(clap::Args)]
pub struct Args {
    /// The database comes from a backup: pause its sales until an operator resumes them
    #[arg(long)]
    restored: bool,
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

    let database = connect_mysql(&url).await?;
    if seckill_migrations::migrate(&database).await? {
        tracing::info!("migrated to schema {VERSION}");
    } else {
        tracing::info!("the schema is up to date");
    }
    if args.restored {
        pause_restored(&database).await?;
    }
    Ok(())
}

pub async fn pause_restored(database: &Database) -> anyhow::Result<()> {
    for sale_id in seckill_order::halt_all(database).await? {
        tracing::warn!(
            "paused a restored sale; check its orders, then run `seckill sale resume {sale_id}`"
        );
    }
    Ok(())
}
