//! Uniform places in a growing array, drawn early so that their memory can be fetched in time.

use rand::Rng;

/// The words that are drawn before they are needed.
pub(super) const AHEAD: usize = 32;

/// Random words that are drawn early. A word is mapped to an index only when it is used, so the
/// array's growth in between biases nothing.
#[derive(Debug, Default)]
pub(super) struct Lookahead {
    upcoming: [u64; AHEAD],
    taken: usize,
}

impl Lookahead {
    /// Must be called before the first word is taken.
    #[inline(always)]
    pub fn prime(&mut self, rng: &mut impl Rng) {
        if self.taken == 0 {
            self.upcoming.fill_with(|| rng.next_u64());
        }
    }

    /// A uniform index under `total`, or very rarely none. A fresh word replaces the one used.
    #[inline(always)]
    pub fn next(&mut self, total: u64, rng: &mut impl Rng) -> Option<usize> {
        let word = std::mem::replace(&mut self.upcoming[self.taken % AHEAD], rng.next_u64());
        self.taken += 1;
        // Lemire's unbiased reduction of a word to a range.
        let low = word.wrapping_mul(total);
        (low >= total || low >= total.wrapping_neg() % total).then(|| place(word, total))
    }

    /// The index that will follow this many others, if `total` does not change.
    #[inline(always)]
    pub fn peek(&self, others: usize, total: u64) -> usize {
        place(self.upcoming[(self.taken + others) % AHEAD], total)
    }
}

#[inline(always)]
fn place(word: u64, total: u64) -> usize {
    ((u128::from(word) * u128::from(total)) >> 64) as usize
}
