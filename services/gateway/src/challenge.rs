//! Proof of work, in ALTCHA's format. A challenge is signed with a key of its buyer and its sale, so
//! nothing is stored until it is solved.

use std::{sync::Arc, time::Duration};

use altcha::{Challenge, CreateChallengeOptions, Payload, VerifySolutionOptions};
use base64::{Engine, engine::general_purpose::STANDARD};
use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};

use crate::{Unavailable, counts::Counts, gate::Holder};

const GOOD_FOR: Duration = Duration::from_secs(600);
/// Gateways' clocks differ.
const REMEMBER_FOR: Duration = GOOD_FOR.saturating_add(Duration::from_secs(60));
/// Of PBKDF2, for one key. Making a challenge costs the gateway one key.
const ITERATIONS: u32 = 500;
const MAX_PROOF_BYTES: usize = 2_048;

pub enum ProofError {
    /// The text tells the client why.
    Refused(&'static str),
    Unavailable(Unavailable),
}

pub struct Challenges {
    keys: Keys,
    counts: Arc<dyn Counts>,
}

impl Challenges {
    pub fn new(secret: &Secret, counts: Arc<dyn Counts>) -> Self {
        Self { keys: secret.keys("seckill v1 challenge"), counts }
    }

    /// For the challenge, and for its answer.
    fn secrets(&self, sale_id: i64, holder: &Holder) -> [String; 2] {
        [0, 1].map(|purpose| {
            self.keys.sign(&[&[purpose][..], &sale_id.to_be_bytes(), holder].concat()).to_string()
        })
    }

    /// The answer is chosen here, so that nobody needs more than twice the mean.
    pub fn issue(
        &self,
        sale_id: i64,
        holder: &Holder,
        work: i64,
        now_ms: i64,
    ) -> Result<Challenge, Unavailable> {
        let [for_challenge, for_answer] = self.secrets(sale_id, holder);
        let options = CreateChallengeOptions {
            cost: ITERATIONS,
            counter: Some(rand::random_range(0..2 * work) as u32),
            expires_at: Some((now_ms + clock::millis(GOOD_FOR)) / 1000),
            hmac_signature_secret: Some(for_challenge),
            hmac_key_signature_secret: Some(for_answer),
            ..CreateChallengeOptions::default()
        };
        altcha::create_challenge(options)
            .map_err(|error| Unavailable::new("no challenge could be made", error))
    }

    /// `proof` is ALTCHA's payload: the challenge and its solution, as JSON in base64.
    pub async fn spend(
        &self,
        sale_id: i64,
        holder: &Holder,
        proof: &str,
    ) -> Result<(), ProofError> {
        let json = Some(proof)
            .filter(|proof| proof.len() <= MAX_PROOF_BYTES)
            .and_then(|proof| STANDARD.decode(proof).ok());
        let Payload { challenge, solution } = json
            .and_then(|json| serde_json::from_slice(&json).ok())
            .ok_or(ProofError::Refused("proof: it is not an ALTCHA payload in base64"))?;
        let [for_challenge, for_answer] = self.secrets(sale_id, holder);
        let options = VerifySolutionOptions {
            hmac_key_signature_secret: Some(for_answer),
            ..VerifySolutionOptions::new(&challenge, &solution, for_challenge)
        };
        match altcha::verify_solution(options) {
            Ok(result) if result.verified => {}
            Ok(result) if result.expired => {
                return Err(ProofError::Refused("proof: its challenge has expired"));
            }
            _ => {
                return Err(ProofError::Refused(
                    "proof: it does not solve a challenge of this buyer's in this sale",
                ));
            }
        }
        // The nonce is signed, so no other spelling of the proof counts apart.
        let key = self.keys.sign(challenge.parameters.nonce.as_bytes());
        match self
            .counts
            .add(key.as_bytes(), REMEMBER_FOR)
            .await
            .map_err(ProofError::Unavailable)?
            .times
        {
            1 => Ok(()),
            _ => Err(ProofError::Refused("proof: it has been used; solve a new challenge")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counts::MemoryCounts;

    #[tokio::test]
    async fn a_challenge_is_good_for_ten_minutes() {
        let challenges =
            Challenges::new(&"s".repeat(32).parse().unwrap(), Arc::new(MemoryCounts::default()));
        for (age_secs, is_good) in [(500, true), (601, false)] {
            let challenge =
                challenges.issue(7, &[1; 16], 2, clock::now_ms() - age_secs * 1000).unwrap();
            let solution = altcha::solve_challenge(altcha::SolveChallengeOptions::new(&challenge))
                .unwrap()
                .unwrap();
            let proof =
                STANDARD.encode(serde_json::to_vec(&Payload { challenge, solution }).unwrap());
            assert_eq!(challenges.spend(7, &[1; 16], &proof).await.is_ok(), is_good);
        }
    }
}
