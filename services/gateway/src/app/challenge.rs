//! A proof of work in ALTCHA's format, or a picture. Either is bound to its buyer and its sale by a
//! key, so nothing is stored until it is solved.

use std::{sync::Arc, time::Duration};

use altcha::{Challenge, CreateChallengeOptions, Payload, VerifySolutionOptions};
use base64::{Engine, engine::general_purpose::STANDARD};
use seckill_domain::{BuyerKey, Refusal, SaleId};
use seckill_platform::{
    clock,
    secret::{Keys, Secret},
};

use seckill_api::{Captcha, ChallengeKind, Time};

use super::{captcha, error::Error};
use crate::backends::{Unavailable, counts::Counts};

const GOOD_FOR: Duration = Duration::from_secs(600);
/// Gateways' clocks differ.
const REMEMBER_FOR: Duration = GOOD_FOR.saturating_add(Duration::from_secs(60));
/// Of PBKDF2, for one key. Making a challenge costs the gateway one key.
const ITERATIONS: u32 = 500;
const MAX_PROOF_BYTES: usize = 2_048;

fn invalid_proof(detail: &'static str) -> Error {
    Refusal::forbidden("invalid_proof", detail).into()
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
    fn secrets(&self, sale_id: SaleId, buyer_key: &BuyerKey) -> [String; 2] {
        [0, 1].map(|purpose| {
            self.keys
                .sign(&[&[purpose][..], &sale_id.0.to_be_bytes(), buyer_key].concat())
                .to_string()
        })
    }

    /// The answer is chosen here, so that nobody needs more than twice the mean.
    pub fn issue(
        &self,
        sale_id: SaleId,
        buyer_key: &BuyerKey,
        work: i64,
        now_ms: i64,
    ) -> Result<Challenge, Unavailable> {
        let [for_challenge, for_answer] = self.secrets(sale_id, buyer_key);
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

    /// Its letters follow from it, so a token that somebody makes up has letters that nobody has seen.
    fn picture_key(&self, sale_id: SaleId, buyer_key: &BuyerKey, token: &str) -> blake3::Hash {
        self.keys.sign(&[&[2][..], &sale_id.0.to_be_bytes(), buyer_key, token.as_bytes()].concat())
    }

    pub fn issue_picture(
        &self,
        sale_id: SaleId,
        buyer_key: &BuyerKey,
        now_ms: i64,
    ) -> Result<Captcha, Unavailable> {
        let expires_ms = now_ms + clock::millis(GOOD_FOR);
        let token = format!("{expires_ms}.{:016x}", rand::random::<u64>());
        let png = captcha::draw(&captcha::letters(self.picture_key(sale_id, buyer_key, &token)))
            .map_err(|error| Unavailable::new("no challenge could be made", error))?;
        let image = format!("data:image/png;base64,{}", STANDARD.encode(png));
        Ok(Captcha { kind: ChallengeKind::Image, image, token, expires_at: Time(expires_ms) })
    }

    /// `proof` is the token, a colon and the letters. A wrong answer spends the picture too.
    pub async fn spend_picture(
        &self,
        sale_id: SaleId,
        buyer_key: &BuyerKey,
        proof: &str,
        now_ms: i64,
    ) -> Result<(), Error> {
        let (token, typed) = proof.split_once(':').unwrap_or_default();
        let expires_ms = token.split('.').next().and_then(|text| text.parse().ok());
        if !expires_ms
            .is_some_and(|at_ms| (now_ms..=now_ms + clock::millis(REMEMBER_FOR)).contains(&at_ms))
        {
            return Err(invalid_proof("proof: its picture has expired"));
        }
        let key = self.picture_key(sale_id, buyer_key, token);
        if self.counts.add(self.keys.sign(key.as_bytes()).as_bytes(), REMEMBER_FOR).await?.times > 1
        {
            return Err(invalid_proof("proof: its picture has been answered; get a new one"));
        }
        if !typed.replace(char::is_whitespace, "").eq_ignore_ascii_case(&captcha::letters(key)) {
            return Err(invalid_proof("proof: those are not the picture's letters; get a new one"));
        }
        Ok(())
    }

    /// `proof` is ALTCHA's payload: the challenge and its solution, as JSON in base64.
    pub async fn spend(
        &self,
        sale_id: SaleId,
        buyer_key: &BuyerKey,
        proof: &str,
    ) -> Result<(), Error> {
        let json = Some(proof)
            .filter(|proof| proof.len() <= MAX_PROOF_BYTES)
            .and_then(|proof| STANDARD.decode(proof).ok());
        let Payload { challenge, solution } = json
            .and_then(|json| serde_json::from_slice(&json).ok())
            .ok_or(invalid_proof("proof: it is not an ALTCHA payload in base64"))?;
        let [for_challenge, for_answer] = self.secrets(sale_id, buyer_key);
        let options = VerifySolutionOptions {
            hmac_key_signature_secret: Some(for_answer),
            ..VerifySolutionOptions::new(&challenge, &solution, for_challenge)
        };
        match altcha::verify_solution(options) {
            Ok(result) if result.verified => {}
            Ok(result) if result.expired => {
                return Err(invalid_proof("proof: its challenge has expired"));
            }
            _ => {
                return Err(invalid_proof(
                    "proof: it does not solve a challenge of this buyer's in this sale",
                ));
            }
        }
        // The nonce is signed, so no other spelling of the proof counts apart.
        let key = self.keys.sign(challenge.parameters.nonce.as_bytes());
        match self.counts.add(key.as_bytes(), REMEMBER_FOR).await?.times {
            1 => Ok(()),
            _ => Err(invalid_proof("proof: it has been used; solve a new challenge")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backends::counts::MemoryCounts;

    #[tokio::test]
    async fn a_challenge_is_good_for_ten_minutes() {
        let challenges =
            Challenges::new(&"s".repeat(32).parse().unwrap(), Arc::new(MemoryCounts::default()));
        for (age_secs, is_good) in [(500, true), (601, false)] {
            let challenge = challenges
                .issue(SaleId(7), &[1; 16], 2, clock::now_ms() - age_secs * 1000)
                .unwrap();
            let solution = altcha::solve_challenge(altcha::SolveChallengeOptions::new(&challenge))
                .unwrap()
                .unwrap();
            let proof =
                STANDARD.encode(serde_json::to_vec(&Payload { challenge, solution }).unwrap());
            assert_eq!(challenges.spend(SaleId(7), &[1; 16], &proof).await.is_ok(), is_good);
        }
    }

    #[tokio::test]
    async fn a_picture_takes_one_answer_of_its_own_buyer_in_its_own_sale_and_time() {
        let challenges =
            Challenges::new(&"s".repeat(32).parse().unwrap(), Arc::new(MemoryCounts::default()));
        let solved = || {
            let token = challenges.issue_picture(SaleId(1), &[1; 16], 0).unwrap().token;
            let letters = captcha::letters(challenges.picture_key(SaleId(1), &[1; 16], &token));
            format!("{token}: {}", letters.to_lowercase())
        };
        let passes = async |sale, buyer, proof: &str, now_ms| {
            challenges.spend_picture(SaleId(sale), &[buyer; 16], proof, now_ms).await.is_ok()
        };
        let proof = solved();
        for (sale, buyer, now_ms) in [(2, 1, 0), (1, 2, 0), (1, 1, 600_001)] {
            assert!(!passes(sale, buyer, &proof, now_ms).await);
        }
        assert!(passes(1, 1, &proof, 600_000).await);
        assert!(!passes(1, 1, &proof, 0).await);

        let proof = solved();
        assert!(!passes(1, 1, &format!("{proof}a"), 0).await);
        assert!(!passes(1, 1, &proof, 0).await);
    }
}
