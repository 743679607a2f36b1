//! Draws among a few weights that change a little at a time, mostly by one byte of a table.

use rand::{Rng, RngExt};

const TICKET_BITS: u32 = 12;
const TICKETS: usize = 1 << TICKET_BITS;
/// The draws that one random word serves.
const PER_WORD: u32 = u64::BITS / TICKET_BITS;
const SPARE: u8 = u8::MAX;

/// Each entrant holds the whole tickets that its weight is worth. A spare ticket is drawn again
/// among what those leave out, so the law is exact. Tickets are dealt anew when they no longer fit.
#[derive(Debug, Default)]
pub(super) struct Lottery {
    weights: Vec<f64>,
    /// The part of each weight that its tickets stand for.
    covered: Vec<f64>,
    holders: Vec<u8>,
    /// What the spare tickets are worth, and how much of that no weight has grown into.
    spare: f64,
    room: f64,
    word: u64,
    unused: u32,
}

impl Lottery {
    /// For at most 64 entrants.
    pub fn new(weights: Vec<f64>) -> Self {
        Self { covered: weights.clone(), weights, room: -1.0, ..Self::default() }
    }

    #[inline(always)]
    pub fn set(&mut self, entrant: usize, weight: f64) {
        let gain = weight - std::mem::replace(&mut self.weights[entrant], weight);
        self.room = if weight < self.covered[entrant] { -1.0 } else { self.room - gain };
    }

    /// Makes the tickets fit the weights. If they are dealt anew, the total may then grow by `growth`
    /// of itself.
    #[inline(always)]
    pub fn prepare(&mut self, growth: impl FnOnce() -> f64) {
        if self.room < 0.0 {
            self.deal(growth());
        }
    }

    #[cold]
    fn deal(&mut self, growth: f64) {
        let total: f64 = self.weights.iter().sum();
        // One more ticket covers the rounding in `room`.
        let ticket = total * (1.0 + growth) / (TICKETS - 1) as f64;
        self.holders.clear();
        for (entrant, (weight, covered)) in self.weights.iter().zip(&mut self.covered).enumerate() {
            let tickets = (weight / ticket) as usize;
            *covered = tickets as f64 * ticket;
            self.holders.extend(std::iter::repeat_n(entrant as u8, tickets));
        }
        (self.spare, self.room) = ((TICKETS - self.holders.len()) as f64 * ticket, total * growth);
        self.holders.resize(TICKETS, SPARE);
    }

    /// An entrant in proportion to its weight, or now and then none. [`Self::prepare`] comes first.
    #[inline(always)]
    pub fn draw(&mut self, rng: &mut impl Rng) -> Option<usize> {
        if self.unused == 0 {
            (self.word, self.unused) = (rng.next_u64(), PER_WORD);
        }
        let holder = self.holders[self.word as usize % TICKETS];
        (self.word, self.unused) = (self.word >> TICKET_BITS, self.unused - 1);
        if holder != SPARE {
            return Some(holder.into());
        }
        let left_out = self.weights.iter().zip(&self.covered).map(|(all, covered)| all - covered);
        find(left_out, rng.random::<f64>() * self.spare)
    }

    /// The same among those with no bit in `taken`, and with no tickets. None if they have no weight.
    pub fn draw_without(&self, taken: u64, rng: &mut impl Rng) -> Option<usize> {
        let open = |(entrant, &weight): (usize, &f64)| {
            if taken >> entrant & 1 == 0 { weight } else { 0.0 }
        };
        let weights = self.weights.iter().enumerate().map(open);
        find(weights.clone(), rng.random::<f64>() * weights.sum::<f64>())
    }

    /// The weight of those with no bit in `taken` is not 0.
    pub fn has_weight_without(&self, taken: u64) -> bool {
        self.weights
            .iter()
            .enumerate()
            .any(|(entrant, &weight)| taken >> entrant & 1 == 0 && weight > 0.0)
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
    fn draws_follow_weights_that_have_moved_since_the_deal() {
        let (mut lottery, mut rng) =
            (Lottery::new(vec![900.0, 99.9, 0.1, 0.0]), rand_pcg::Pcg64::seed_from_u64(1));
        for (entrant, weight) in [(3, 0.0), (2, 150.0), (0, 300.0), (3, 5000.0)] {
            lottery.set(entrant, weight);
            lottery.prepare(|| 0.2);
            let mut counts = [0.0; 4];
            std::iter::repeat_with(|| lottery.draw(&mut rng))
                .flatten()
                .take(2_000_000)
                .for_each(|hit| counts[hit] += 1.0);
            for (count, weight) in std::iter::zip(counts, &lottery.weights) {
                let share = weight / lottery.weights.iter().sum::<f64>();
                assert!((count - 2e6 * share).abs() <= 5.0 * (2e6 * share * (1.0 - share)).sqrt());
            }
        }
    }
}
