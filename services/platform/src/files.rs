//! Files that only their owner may read, and that a crash leaves whole or not at all.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

/// A folder that exists keeps its permissions.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Creates the file if it is missing, and changes nothing in it.
pub fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).mode(0o600).open(path)
}

pub fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = Draft::of(path)?;
    open_private(&draft.path)?.write_all(content)?;
    draft.publish()
}

/// An empty private file that takes its final name once it is whole, and is removed otherwise.
pub struct Draft {
    pub path: PathBuf,
    final_path: PathBuf,
}

impl Draft {
    pub fn of(final_path: &Path) -> io::Result<Self> {
        let final_path = std::path::absolute(final_path)?;
        let path = final_path.with_added_extension("part");
        open_private(&path)?.set_len(0)?;
        Ok(Self { path, final_path })
    }

    pub fn publish(self) -> io::Result<()> {
        File::open(&self.path)?.sync_all()?;
        fs::rename(&self.path, &self.final_path)?;
        self.final_path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
