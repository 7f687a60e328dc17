use tonic::{Code, Status, metadata::MetadataValue};

const CONFLICT_CODE: &str = "seckill-conflict";

/// A refusal because of the present state, with a code that clients can act on.
pub fn conflict(code: &str, detail: impl Into<String>) -> Status {
    let mut status = Status::new(Code::FailedPrecondition, detail);
    if let Ok(code) = MetadataValue::try_from(code) {
        status.metadata_mut().insert(CONFLICT_CODE, code);
    }
    status
}

pub fn conflict_code(status: &Status) -> Option<&str> {
    status.metadata().get(CONFLICT_CODE)?.to_str().ok()
}
