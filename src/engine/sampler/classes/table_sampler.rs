//! Samples from a few slowly changing weights, usually by a single look-up in a table.

use rand::{Rng, RngExt};

const SLOT_BITS: u32 = 12;
const SLOTS: usize = 1 << SLOT_BITS;
/// The draws that one random word serves.
const PER_WORD: u32 = u64::BITS / SLOT_BITS;
const SPARE: u8 = u8::MAX;

/// Each item owns as many whole slots of the table as its weight fills. A draw that lands on a
/// spare slot is made again among the remainders, so the law is exact. The table is rebuilt when
/// the weights no longer fit it.
#[derive(Debug, Default)]
pub(super) struct TableSampler {
    weights: Vec<f64>,
    /// The part of each weight that its slots represent.
    covered: Vec<f64>,
    owners: Vec<u8>,
    /// The weight of the spare slots, and how much of it the items have not yet grown into.
    spare: f64,
    room: f64,
    word: u64,
    unused: u32,
}

impl TableSampler {
    /// For at most 64 items.
    pub fn new(weights: Vec<f64>) -> Self {
        Self { covered: weights.clone(), weights, room: -1.0, ..Self::default() }
    }

    #[inline(always)]
    pub fn set(&mut self, item: usize, weight: f64) {
        let gain = weight - std::mem::replace(&mut self.weights[item], weight);
        self.room = if weight < self.covered[item] { -1.0 } else { self.room - gain };
    }

    /// Rebuilds the table if the weights no longer fit it. The new table lets the total weight grow
    /// by the fraction `growth`.
    #[inline(always)]
    pub fn prepare(&mut self, growth: impl FnOnce() -> f64) {
        if self.room < 0.0 {
            self.rebuild(growth());
        }
    }

    #[cold]
    fn rebuild(&mut self, growth: f64) {
        let total: f64 = self.weights.iter().sum();
        // One more slot covers the rounding in `room`.
        let slot_weight = total * (1.0 + growth) / (SLOTS - 1) as f64;
        self.owners.clear();
        for (item, (weight, covered)) in self.weights.iter().zip(&mut self.covered).enumerate() {
            let slots = (weight / slot_weight) as usize;
            *covered = slots as f64 * slot_weight;
            self.owners.extend(std::iter::repeat_n(item as u8, slots));
        }
        (self.spare, self.room) =
            ((SLOTS - self.owners.len()) as f64 * slot_weight, total * growth);
        self.owners.resize(SLOTS, SPARE);
    }

    /// Draws an item by weight, or occasionally none. [`Self::prepare`] must be called first.
    #[inline(always)]
    pub fn draw(&mut self, rng: &mut impl Rng) -> Option<usize> {
        if self.unused == 0 {
            (self.word, self.unused) = (rng.next_u64(), PER_WORD);
        }
        let owner = self.owners[self.word as usize % SLOTS];
        (self.word, self.unused) = (self.word >> SLOT_BITS, self.unused - 1);
        if owner != SPARE {
            return Some(owner.into());
        }
        let left_out = self.weights.iter().zip(&self.covered).map(|(all, covered)| all - covered);
        find(left_out, rng.random::<f64>() * self.spare)
    }

    /// Draws by a linear scan among the items with no bit in `taken`, if they have any weight.
    pub fn draw_without(&self, taken: u64, rng: &mut impl Rng) -> Option<usize> {
        let open = |(item, &weight): (usize, &f64)| {
            if taken >> item & 1 == 0 { weight } else { 0.0 }
        };
        let weights = self.weights.iter().enumerate().map(open);
        find(weights.clone(), rng.random::<f64>() * weights.sum::<f64>())
    }

    /// Whether any item with no bit in `taken` has a positive weight.
    pub fn has_weight_without(&self, taken: u64) -> bool {
        self.weights
            .iter()
            .enumerate()
            .any(|(item, &weight)| taken >> item & 1 == 0 && weight > 0.0)
    }
}

/// The first of the parts whose running sum passes `place`.
fn find(mut parts: impl Iterator<Item = f64>, place: f64) -> Option<usize> {
    let mut sum = 0.0;
    parts.position(|part| {
        sum += part;
        sum > place
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Each count is within 5 standard deviations, which a right one misses once in two million.
    #[test]
    fn draws_follow_weights_that_have_moved_since_the_rebuild() {
        let (mut sampler, mut rng) =
            (TableSampler::new(vec![900.0, 99.9, 0.1, 0.0]), rand_pcg::Pcg64::seed_from_u64(1));
        for (item, weight) in [(3, 0.0), (2, 150.0), (0, 300.0), (3, 5000.0)] {
            sampler.set(item, weight);
            sampler.prepare(|| 0.2);
            let mut counts = [0.0; 4];
            std::iter::repeat_with(|| sampler.draw(&mut rng))
                .flatten()
                .take(2_000_000)
                .for_each(|hit| counts[hit] += 1.0);
            for (count, weight) in std::iter::zip(counts, &sampler.weights) {
                let share = weight / sampler.weights.iter().sum::<f64>();
                assert!((count - 2e6 * share).abs() <= 5.0 * (2e6 * share * (1.0 - share)).sqrt());
            }
        }
    }
}
