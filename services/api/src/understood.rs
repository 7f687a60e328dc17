//! What the gateway makes of a file, and of typed values.

use seckill_domain::Understood;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// What a file was read as.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = Understood)]
pub struct UnderstoodView {
    /// `csv`, `xlsx` or `ods`.
    pub format: String,
    /// Null for UTF-8, and for a workbook.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The headings of those that were read, or else their letters.
    pub columns: Vec<String>,
    pub skipped_columns: Vec<String>,
    /// The first three values.
    pub first: Vec<String>,
    pub count: usize,
    /// The rows that were left out, and why.
    pub skipped: Vec<String>,
    /// What was taken, but deserves a look.
    pub notes: Vec<String>,
}

impl From<Understood> for UnderstoodView {
    fn from(
        Understood {
            format,
            encoding,
            sheet,
            columns,
            skipped_columns,
            first,
            count,
            skipped,
            notes,
        }: Understood,
    ) -> Self {
        Self { format, encoding, sheet, columns, skipped_columns, first, count, skipped, notes }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ValueKind {
    /// Gives minor units of the currency.
    Amount,
    Count,
    /// A duration, which gives seconds. A number alone counts minutes.
    Minutes,
    /// The same, where a number alone counts seconds.
    Seconds,
    /// Gives RFC 3339.
    Time,
    /// Gives what the zone's clocks show at a time.
    WallClock,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TypedValue {
    pub kind: ValueKind,
    pub text: String,
    /// An amount's currency, or a time's zone.
    #[serde(rename = "in", default)]
    pub unit: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TypedValues {
    pub values: Vec<TypedValue>,
}

/// It has one of the two.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReadValue {
    pub value: Value,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReadValues {
    pub items: Vec<ReadValue>,
}
