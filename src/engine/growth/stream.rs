//! One random stream for each replica.

use rand::TryRng;
use rand::rngs::SysRng;
use rand_pcg::Pcg64Dxsm;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::model::{Model, Scope, Value};

pub(super) type Stream = Pcg64Dxsm;

/// These bits set two kinds of stream apart from the replicas' own: that of the pilot network which
/// sizes a GPU job, and those with which the CPU finishes a GPU's replicas.
#[cfg(feature = "gpu")]
pub(super) const PILOT: u64 = 1 << 61;
#[cfg(feature = "gpu")]
pub(super) const CONTINUED: u64 = 1 << 60;

/// A hash of the seed and of the parameters that define the process.
#[derive(Clone, Copy)]
pub(crate) struct StreamKey(pub u128);

impl StreamKey {
    pub fn new(model: &Model, seed: u64) -> Self {
        let mut bytes = Vec::from(seed.to_le_bytes());
        bytes.extend(model.name().bytes());
        let contents = model.contents();
        for (name, value) in model.parameters(Scope::Process) {
            bytes.extend(name.bytes());
            // A file counts by what it holds, and a formula without its spaces.
            match (contents.iter().find(|(key, _)| *key == name), value) {
                (Some((_, content)), _) => bytes.extend(content.bytes()),
                (_, Value::Number(number)) => bytes.extend(number.to_bits().to_le_bytes()),
                (_, Value::Text(text)) => {
                    bytes.extend(text.bytes().filter(|byte| !byte.is_ascii_whitespace()))
                }
                (_, Value::Auto | Value::Unset) => bytes.extend(u64::MAX.to_le_bytes()),
            }
        }
        Self(xxh3_128(&bytes))
    }

    /// For random work other than growth, which `purpose` names.
    pub fn of_purpose(purpose: &str, seed: u64) -> Self {
        Self(xxh3_128_with_seed(purpose.as_bytes(), seed))
    }

    /// A seed for growth that must share no replica with the user's.
    pub fn derived_seed(purpose: &str, seed: u64) -> u64 {
        Self::of_purpose(purpose, seed).0 as u64
    }

    /// A replica's second stream, for what must not disturb its first.
    pub fn side_stream(self, replica: u64) -> Stream {
        self.stream(replica | 1 << 63)
    }

    /// The Threefry key from which the nodes of a continuum's replica draw their parameters.
    pub fn node_key(self, replica: u64) -> [u32; 2] {
        let word = rand::Rng::next_u64(&mut self.stream(replica | 1 << 62));
        [word as u32, (word >> 32) as u32]
    }

    /// The key from which a GPU's replicas draw.
    #[cfg(feature = "gpu")]
    pub fn device_key(self) -> [u32; 2] {
        self.node_key(PILOT)
    }

    /// State and increment are both hashed: PCG streams that share either one are correlated.
    pub fn stream(self, replica: u64) -> Stream {
        let mut bytes = [0; 24];
        bytes[..16].copy_from_slice(&self.0.to_le_bytes());
        bytes[16..].copy_from_slice(&replica.to_le_bytes());
        Stream::new(xxh3_128_with_seed(&bytes, 0), xxh3_128_with_seed(&bytes, 1))
    }
}

/// The caller's seed, or else a fresh one that JSON and spreadsheets hold exactly.
pub(crate) fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        SysRng.try_next_u64().expect("the system has a source of randomness") >> 11
    })
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use rand::Rng;

    use super::*;

    fn first_word(model: &str, seed: u64, replica: u64) -> u64 {
        StreamKey::new(&model.parse().unwrap(), seed).stream(replica).next_u64()
    }

    #[test]
    fn seeds_replicas_and_parameters_each_change_the_stream() {
        let models = ["ba --m 2", "ba --m 3", "entropic --m 2", "entropic --m 2 --epsilon 0.1"];
        let words = iproduct!(models, 0..20, 0..20).map(|(m, s, r)| first_word(m, s, r));
        assert!(words.into_iter().all_unique());
    }

    #[test]
    fn spelling_and_continuum_parameters_do_not() {
        assert_eq!(
            first_word("msp2 --beta 0.5 --alpha 1 --b 0", 1, 0),
            first_word("msp2 --b -0 --alpha 1.0 --beta 5e-1 --birth-degree 3", 1, 0)
        );
    }
}
