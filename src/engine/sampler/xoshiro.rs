//! Blackman and Vigna's xoshiro256++ in several lanes, which fills a block many times as fast as PCG.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x4};
use rand::Rng;

/// The same on every machine, so that the vector width changes no word.
pub(super) const LANES: usize = 4;

/// The four words of state, each by lane.
#[derive(Debug)]
pub(super) struct XoshiroLanes([[u64; LANES]; 4]);

impl XoshiroLanes {
    /// With periods of 2^256, lanes that start at random never meet.
    pub fn seeded_by(rng: &mut impl Rng) -> Self {
        Self([(); 4].map(|()| [(); LANES].map(|()| rng.next_u64())))
    }

    /// Fills each row with the next word of every lane.
    pub fn fill(&mut self, level: Level, rows: &mut [[[u8; 8]; LANES]]) {
        dispatch!(level, simd => self.fill_with(simd, rows));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, rows: &mut [[[u8; 8]; LANES]]) {
        let load = |word: usize| u64x4::from_slice(simd, &self.0[word]);
        let (mut a, mut b, mut c, mut d) = (load(0), load(1), load(2), load(3));
        for row in rows {
            *row = <[u64; LANES]>::from(rotated(a + d, 23) + a).map(u64::to_le_bytes);
            let shifted = b << 17;
            c ^= a;
            d ^= b;
            b ^= c;
            a ^= d;
            c ^= shifted;
            d = rotated(d, 45);
        }
        self.0 = [a.into(), b.into(), c.into(), d.into()];
    }
}

#[inline(always)]
fn rotated<S: Simd>(words: u64x4<S>, bits: u32) -> u64x4<S> {
    (words << bits) | (words >> (64 - bits))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand_pcg::Pcg64Dxsm;

    use super::*;

    #[test]
    fn each_lane_is_the_published_generator_at_every_vector_width() {
        for level in [Level::baseline(), Level::new()] {
            let mut lanes = XoshiroLanes::seeded_by(&mut Pcg64Dxsm::seed_from_u64(1));
            let seeds = lanes.0;
            let mut rows = [[[0; 8]; LANES]; 100];
            rows.chunks_mut(7).for_each(|rows| lanes.fill(level, rows));
            for lane in 0..LANES {
                let seed = seeds.map(|words| words[lane].to_le_bytes());
                let mut theirs = Xoshiro256PlusPlus::from_seed(bytemuck::cast(seed));
                assert!(rows.iter().all(|row| row[lane] == theirs.next_u64().to_le_bytes()));
            }
        }
    }
}
