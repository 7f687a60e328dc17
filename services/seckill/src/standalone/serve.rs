//! `seckill standalone`.

use std::path::PathBuf;

use tracing::Level;

use super::services::{ServiceArgs, Standalone};
use crate::{data_folder, roles::Process};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder for the database, generated secrets and, without SMTP, the mails
    #[arg(long, env = "SECKILL_DATA_DIR", default_value = data_folder::DEFAULT)]
    data_dir: PathBuf,

    #[command(flatten)]
    services: ServiceArgs,
}

pub async fn run(Args { data_dir, mut services }: Args) -> anyhow::Result<()> {
    let standalone = Standalone::prepare(&data_dir, &mut services)?;
    // From now on the folder is a real shop's, whatever it began as.
    let _ = std::fs::remove_file(standalone.folder.demo_marker());
    let process = Process::new("standalone", &services.logs, Level::INFO)?;
    let start = async {
        standalone.services.start(&process, &standalone.folder, &services).await?;
        tracing::info!("generated secrets are in {}", standalone.folder.secrets_file().display());
        Ok(())
    };
    let result = process.run(start).await;
    standalone.folder.close().await;
    result
}
