//! What an upload was read as, so that its sender can check it.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Understood {
    /// `csv`, `xlsx` or `ods`.
    pub format: String,
    /// Unless it is UTF-8.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The headings of those that were read, or else their letters.
    pub columns: Vec<String>,
    pub skipped_columns: Vec<String>,
    /// The first few values.
    pub first: Vec<String>,
    pub count: usize,
    /// The rows that were left out, and why.
    pub skipped: Vec<String>,
    /// What was taken, but deserves a look.
    pub notes: Vec<String>,
}
