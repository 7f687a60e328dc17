use seckill_domain::Refusal;
use seckill_platform::grpc;
use seckill_proto::Malformed;
use tonic::{Code, Status};

use crate::backends::Unavailable;

/// For a call that the other service may refuse.
#[derive(Clone, Debug)]
pub enum CallError {
    Refused(Refusal),
    Unavailable(Unavailable),
}

impl From<Refusal> for CallError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Unavailable> for CallError {
    fn from(error: Unavailable) -> Self {
        Self::Unavailable(error)
    }
}

impl From<Status> for CallError {
    fn from(status: Status) -> Self {
        let detail = status.message();
        Self::Refused(match (status.code(), grpc::conflict_code(&status)) {
            (Code::InvalidArgument, _) => Refusal::invalid(detail.to_owned()),
            (Code::NotFound, _) => {
                Refusal::NotFound(detail.trim_start_matches("there is no such ").to_owned().into())
            }
            (_, Some(code)) => {
                Refusal::Conflict { code: code.to_owned().into(), detail: detail.to_owned().into() }
            }
            _ => return Self::Unavailable(status.into()),
        })
    }
}

/// The refusal of one change in a batch.
impl From<seckill_proto::Refusal> for CallError {
    fn from(seckill_proto::Refusal { status, conflict, detail }: seckill_proto::Refusal) -> Self {
        Self::from(if conflict.is_empty() {
            Status::new(Code::from(status), detail)
        } else {
            grpc::conflict(&conflict, detail)
        })
    }
}

impl From<Malformed> for Unavailable {
    fn from(error: Malformed) -> Self {
        Self::new("the order service cannot answer", error)
    }
}

impl From<Malformed> for CallError {
    fn from(error: Malformed) -> Self {
        Self::Unavailable(error.into())
    }
}

/// For a caller that has asked nothing that could rightly be refused.
impl From<CallError> for Unavailable {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(refusal) => Self::new("the order service cannot answer", refusal),
            CallError::Unavailable(error) => error,
        }
    }
}
