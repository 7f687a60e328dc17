use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use seckill_cli::output::print;
use seckill_platform::{
    database::{DatabaseError, copy_sqlite},
    files::{self, Draft},
};

use crate::data_folder::{self, DataFolder};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder. It becomes a data folder: to restore, start on it
    destination: PathBuf,

    /// The folder to copy
    #[arg(long, env = "SECKILL_DATA_DIR", default_value = data_folder::DEFAULT)]
    data_dir: PathBuf,
}

pub async fn run(Args { destination, data_dir }: Args) -> anyhow::Result<()> {
    let source = DataFolder::new(&data_dir);
    let exists = source
        .database_file()
        .try_exists()
        .with_context(|| format!("cannot read {}", data_dir.display()))?;
    ensure!(exists, "there is no database in {} (SECKILL_DATA_DIR)", data_dir.display());
    copy(&source, &destination)
        .await
        .with_context(|| format!("cannot back up to {}", destination.display()))?;
    print(format_args!(
        "Backed up to {0}. To restore: seckill standalone --data-dir {0}",
        destination.display()
    ))
}

async fn copy(source: &DataFolder, destination: &Path) -> anyhow::Result<()> {
    files::create_private_folder(destination)?;
    ensure!(fs::read_dir(destination)?.next().is_none(), "the folder is not empty");
    let target = DataFolder::new(destination);

    let database = Draft::of(&target.database_file())?;
    match copy_sqlite(&source.database_file(), &database.path).await {
        Err(DatabaseError::DiskFull) => bail!("its disk is full"),
        other => other?,
    }
    if source.secrets_file().exists() {
        files::write_private(&target.secrets_file(), &fs::read(source.secrets_file())?)?;
    }
    files::write_private(&target.backup_marker(), b"")?;
    // Last, so that a folder with a database is a whole backup.
    Ok(database.publish()?)
}
