use crate::app::error::{Error, Result};

/// Programs send a bearer token, and our own pages a cookie.
pub enum Credential<'a> {
    Bearer(&'a str),
    Cookie(&'a str),
}

/// For a caller to whom a wrong credential is the same as none.
pub fn if_signed_in<T>(checked: Result<T>) -> Result<Option<T>> {
    match checked {
        Err(Error::Unauthenticated(_)) => Ok(None),
        other => other.map(Some),
    }
}
