//! The gRPC status for each way in which a call can go wrong.

use seckill_domain::Refusal;
use seckill_platform::grpc;
use seckill_proto::Malformed;
use tonic::{Response, Status};

use crate::error::Error;

pub type Reply<T> = Result<Response<T>, Status>;

pub fn reply<T>(message: impl Into<T>) -> Reply<T> {
    Ok(Response::new(message.into()))
}

impl From<Malformed> for Error {
    fn from(malformed: Malformed) -> Self {
        Refusal::invalid(malformed.to_string()).into()
    }
}

/// For a request that lacks a field, or whose field holds what it cannot.
pub fn invalid(malformed: Malformed) -> Status {
    Error::from(malformed).into()
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        match error {
            Error::Refused(Refusal::Invalid(_)) => Self::invalid_argument(text),
            Error::Refused(Refusal::NotFound(_)) => Self::not_found(text),
            Error::Refused(conflict) => grpc::conflict(conflict.code(), text),
            Error::Busy(_) => Self::resource_exhausted(text),
            Error::Database(_) => Self::unavailable(format!("database: {text}")),
        }
    }
}

/// For one change among many, which is refused while the call succeeds.
impl From<Error> for seckill_proto::Refusal {
    fn from(error: Error) -> Self {
        let status = Status::from(error);
        let conflict = grpc::conflict_code(&status).unwrap_or_default().to_owned();
        Self { status: status.code().into(), conflict, detail: status.message().to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use seckill_platform::database::DatabaseError;
    use tonic::Code;

    use super::*;

    #[test]
    fn each_error_has_its_status_and_keeps_its_text() {
        for (error, code, conflict, detail) in [
            (
                Refusal::invalid("price: too low").into(),
                Code::InvalidArgument,
                "",
                "price: too low",
            ),
            (
                Malformed("terms").into(),
                Code::InvalidArgument,
                "",
                "terms: the message has no valid one",
            ),
            (Refusal::not_found("sale").into(), Code::NotFound, "", "there is no such sale"),
            (
                Refusal::conflict("ended", "too late").into(),
                Code::FailedPrecondition,
                "ended",
                "too late",
            ),
            (Error::Busy("draws"), Code::ResourceExhausted, "", "too many draws at once"),
            (
                DatabaseError::TimedOut.into(),
                Code::Unavailable,
                "",
                "database: the database did not answer in time",
            ),
        ] {
            let sent = seckill_proto::Refusal::from(error);
            assert_eq!(
                (Code::from(sent.status), &*sent.conflict, &*sent.detail),
                (code, conflict, detail)
            );
        }
    }
}
