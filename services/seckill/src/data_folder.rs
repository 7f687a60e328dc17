//! The one folder that holds all of a standalone deployment.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    ops::Deref,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::{Context, bail};
use seckill_platform::{
    database::Database,
    files::{self, Draft},
};

use crate::settings::env_file::EnvFile;

pub const DEFAULT: &str = "seckill-data";
/// Enough to create the schema. Less than this would fail at the first sale anyway.
const ROOM_TO_START_BYTES: usize = 512 * 1024;

pub struct DataFolder(PathBuf);

/// No other process serves from the folder while this lives. The lock ends with the process.
pub struct LockedFolder {
    folder: DataFolder,
    database: OnceLock<Database>,
    _lock: File,
}

impl DataFolder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn database_file(&self) -> PathBuf {
        self.0.join("seckill.db")
    }

    pub fn secrets_file(&self) -> PathBuf {
        self.0.join("secrets.env")
    }

    pub fn mail_folder(&self) -> PathBuf {
        self.0.join("mail")
    }

    pub fn demo_marker(&self) -> PathBuf {
        self.0.join("demo")
    }

    /// In a backup that has not been started on yet.
    pub fn backup_marker(&self) -> PathBuf {
        self.0.join("backup")
    }

    pub fn generated_secrets(&self) -> anyhow::Result<Vec<(String, String)>> {
        let file = self.secrets_file();
        // An error, such as a folder that only root may read, is for the reader to name.
        if let Ok(false) = file.try_exists() {
            Ok(Vec::new())
        } else {
            Ok(EnvFile::read(&file)?.settings)
        }
    }

    pub fn lock(self) -> anyhow::Result<LockedFolder> {
        files::create_private_folder(&self.0).map_err(|error| self.unwritable(&error))?;
        let lock =
            files::open_private(&self.0.join("lock")).map_err(|error| self.unwritable(&error))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "another seckill is running on the data folder {} (SECKILL_DATA_DIR)",
                    self.0.display()
                )
            }
            Err(TryLockError::Error(error)) => return Err(self.unwritable(&error)),
        }
        self.try_writing().map_err(|error| self.unwritable(&error))?;
        Ok(LockedFolder { folder: self, database: OnceLock::new(), _lock: lock })
    }

    fn try_writing(&self) -> io::Result<()> {
        let probe = Draft::of(&self.0.join("probe"))?;
        files::open_private(&probe.path)?.write_all(&vec![1; ROOM_TO_START_BYTES])?;
        // SQLite gives its other files the permissions of this one.
        files::open_private(&self.database_file()).map(drop)
    }

    fn unwritable(&self, error: &io::Error) -> anyhow::Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let folder = self.0.display();
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => anyhow::anyhow!(
                "the disk that holds the data folder {folder} is full; free some space and start again"
            ),
            _ => anyhow::anyhow!(
                "cannot write to the data folder {folder} (SECKILL_DATA_DIR): {error}"
            ),
        }
    }
}

impl Deref for LockedFolder {
    type Target = DataFolder;

    fn deref(&self) -> &DataFolder {
        &self.folder
    }
}

impl LockedFolder {
    /// Gives each setting that is not set its value from the folder, made up the first time.
    pub fn fill_secrets<const N: usize>(
        &self,
        settings: [(&str, &mut Option<String>); N],
    ) -> anyhow::Result<()> {
        let stored = self.generated_secrets()?;
        let mut added = String::new();
        for (name, setting) in settings {
            if setting.as_deref().is_some_and(|text| !text.is_empty()) {
                continue;
            }
            let known = stored.iter().find(|(stored_name, _)| stored_name == name);
            *setting = Some(known.map(|(_, value)| value.clone()).unwrap_or_else(|| {
                let value = seckill_platform::secret::generate();
                added += &format!("{name}={value}\n");
                value
            }));
        }
        if added.is_empty() {
            return Ok(());
        }
        let before = if stored.is_empty() {
            String::new()
        } else {
            fs::read_to_string(self.secrets_file())?
        };
        let content = format!("{}\n{added}", before.trim_end());
        files::write_private(&self.secrets_file(), content.trim_start().as_bytes())
            .map_err(|error| self.unwritable(&error))
    }

    /// Creates or upgrades the schema, as nobody else is there to do it.
    pub async fn open_database(&self) -> anyhow::Result<Database> {
        let file = self.database_file();
        let open = async {
            let database = Database::sqlite(&file).await?;
            self.database.get_or_init(|| database.clone());
            seckill_migrations::migrate(&database).await?;
            anyhow::Ok(database)
        };
        open.await.with_context(|| format!("cannot use {}", file.display()))
    }

    /// Folds the write-ahead log into the database file, so that a stopped folder is one file to copy.
    pub async fn close(self) {
        if let Some(database) = self.database.get() {
            database.close().await;
        }
    }
}
