use crate::secret::Secret;

/// The values of the `authorization` header that calls may carry. The first is the one to send.
pub fn credentials(secret: &Secret) -> Vec<String> {
    let keys = secret.keys("seckill v1 grpc");
    keys.each().map(|key| format!("Bearer {}", blake3::Hash::from(*key).to_hex())).collect()
}
