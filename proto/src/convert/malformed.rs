use std::fmt;

/// Names the field that is missing, or that holds what it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: the message has no valid one", self.0)
    }
}

impl std::error::Error for Malformed {}

/// Converts a field that must be there.
pub fn required<M: TryInto<T>, T>(field: &'static str, message: Option<M>) -> Result<T, Malformed> {
    message.and_then(|message| message.try_into().ok()).ok_or(Malformed(field))
}

/// Converts a repeated field.
pub fn convert_all<M: TryInto<T>, T>(messages: Vec<M>) -> Result<Vec<T>, M::Error> {
    messages.into_iter().map(TryInto::try_into).collect()
}

pub fn into_all<A: Into<B>, B>(values: Vec<A>) -> Vec<B> {
    values.into_iter().map(Into::into).collect()
}
