//! The form of a generated code, such as `7K2M-0QXD-94TB-HZ1C`.

use rand::{Rng, RngExt};

/// Crockford's base 32, which has no I, L, O or U to misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 80 bits, which cannot be guessed.
const SIGNS: usize = 16;

fn in_groups(signs: &[char]) -> String {
    signs.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

pub fn generate(random: &mut impl Rng) -> String {
    in_groups(&random.random::<[u8; SIGNS]>().map(|byte| ALPHABET[usize::from(byte % 32)].into()))
}

/// An access code, however it was typed.
pub fn as_access_code(typed: &str) -> String {
    typed.trim().to_uppercase()
}

/// A generated code, however it was typed.
pub fn as_generated(typed: &str) -> String {
    let sign = |typed: char| match typed.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    in_groups(
        &typed.chars().filter(|each| !matches!(each, '-' | ' ')).map(sign).collect::<Vec<_>>(),
    )
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn a_generated_code_is_recognised_however_it_is_typed() {
        assert_eq!(as_generated("abcd efgh-o1il2345"), "ABCD-EFGH-0111-2345");
        let code = generate(&mut StdRng::seed_from_u64(1));
        assert_eq!((code.len(), as_generated(&code.to_lowercase())), (19, code));
    }
}
