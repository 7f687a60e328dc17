//! One sign-in at a provider, from leaving to coming back.

use seckill_platform::secret;
use serde::{Deserialize, Serialize};

const MAX_NEXT_BYTES: usize = 1_000;

#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub provider: String,
    pub is_operator: bool,
    /// The path to go to afterwards.
    pub next: String,
    pub state: String,
    pub nonce: String,
    pub verifier: String,
}

impl Flow {
    pub fn new(provider: String, is_operator: bool, next: Option<String>) -> Self {
        // Browsers read a backslash as a slash, and two of those name another host.
        let is_ours = |path: &String| {
            path.len() <= MAX_NEXT_BYTES
                && path.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
                && path.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let next =
            next.filter(is_ours).unwrap_or_else(|| if is_operator { "/admin" } else { "/" }.into());
        let [state, nonce, verifier] = std::array::from_fn(|_| secret::generate());
        Self { provider, is_operator, next, state, nonce, verifier }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_in_leads_only_to_a_page_of_ours() {
        let next = |path: &str| Flow::new("p".into(), false, Some(path.into())).next;
        assert_eq!(next("/sales/1?a=b"), "/sales/1?a=b");
        for other in ["//a.example", "/\\a.example", "/\t/a.example", "https://a.example", ""] {
            assert_eq!(next(other), "/");
        }
    }
}
