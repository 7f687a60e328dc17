//! What a local account's password must be.

use crate::{refusal::Refusal, require::require};

const MIN_PASSWORD_CHARS: usize = 8;
const MAX_PASSWORD_CHARS: usize = 1_024;

pub fn check_password(password: &str) -> Result<(), Refusal> {
    require((MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()), || {
        format!("password: must have from {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_measured_in_characters() {
        let fits = |chars| check_password(&"长".repeat(chars)).is_ok();
        assert_eq!([7, 8, 1_024, 1_025].map(fits), [false, true, true, false]);
    }
}
