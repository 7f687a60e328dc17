use std::path::PathBuf;

use async_trait::async_trait;
use seckill_platform::files;

use super::seam::{Mail, Mailer};
use crate::transport::SendError;

/// Writes each mail as an `.eml` file, which any mail program opens. A repeat replaces its file.
pub struct FolderMailer(pub PathBuf);

#[async_trait]
impl Mailer for FolderMailer {
    fn is_folder(&self) -> bool {
        true
    }

    async fn send(&self, mail: &Mail) -> Result<(), SendError> {
        let (folder, name, content) =
            (self.0.clone(), format!("{}.eml", mail.id), mail.content.clone());
        let written = tokio::task::spawn_blocking(move || {
            files::create_private_folder(&folder)?;
            files::write_private(&folder.join(name), &content)
        });
        let written = written.await.unwrap_or_else(|error| Err(error.into()));
        written.map_err(|error| {
            SendError::Unreachable(format!("the mail folder cannot be written: {error}"))
        })
    }
}
