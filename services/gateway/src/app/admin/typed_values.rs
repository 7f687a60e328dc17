//! The console's fields, read by the parsers of flags and cells.

use chrono::Utc;
use seckill_api::{ReadValue, TypedValue, ValueKind};
use seckill_text::{
    values::{self, durations::duration_in},
    zone::Zone,
};
use serde_json::{Value, json};

pub fn read(typed: &TypedValue) -> ReadValue {
    match value_of(typed) {
        Ok(value) => ReadValue { value, error: None },
        Err(error) => ReadValue { value: Value::Null, error: Some(error.to_string()) },
    }
}

fn value_of(TypedValue { kind, text, unit }: &TypedValue) -> anyhow::Result<Value> {
    let time = || values::time(text, Some(Zone::parse(unit)?), Utc::now());
    Ok(match kind {
        ValueKind::Amount => json!(values::amount(text, unit)?),
        ValueKind::Count => json!(values::count::<i64>(text)?),
        ValueKind::Minutes => json!(duration_in(text, "m")?.num_seconds()),
        ValueKind::Seconds => json!(duration_in(text, "s")?.num_seconds()),
        ValueKind::Time => json!(time()?),
        ValueKind::WallClock => {
            json!(Zone::parse(unit)?.local(time()?.timestamp_millis()).format("%FT%T").to_string())
        }
    })
}
