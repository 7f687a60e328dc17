//! What every upload of a file can be told.

use bytes::Bytes;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::app::admin::upload::Upload;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Reading {
    /// Say what was understood and what would change, and keep nothing.
    dry_run: Option<bool>,
    /// Of a CSV file, such as `windows-1252`. By default it is detected.
    encoding: Option<String>,
    /// Of a workbook, by its name.
    sheet: Option<String>,
}

impl Reading {
    pub fn of(self, file: Bytes) -> Upload {
        Upload {
            file,
            encoding: self.encoding,
            sheet: self.sheet,
            dry_run: self.dry_run == Some(true),
        }
    }
}
